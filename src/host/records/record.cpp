#include "host/records/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/records/columns.hpp"
#include "host/records/peer.hpp"
#include "host/support/files.hpp"
#include "host/support/hash.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::records {
namespace {

// The columns of numbers, less a first one that only counts the rows.
std::vector<std::size_t> signal_columns(const TableLayout& layout) {
  std::vector<std::size_t> columns = layout.numeric_columns;
  if (columns.size() > 2 && !layout.headings.empty() && columns[0] == 0 &&
      names_row_numbers(heading_of(layout.headings, 0))) {
    columns.erase(columns.begin());
  }
  return columns;
}

std::string labels(const TableLayout& layout, const std::vector<std::size_t>& columns) {
  std::vector<std::string> all;
  for (const std::size_t column : columns) all.push_back(column_label(layout, column));
  return listed(all);
}

// The one headed as time, or else the first. Of several, as when each channel has its own, the last
// before the values.
std::size_t time_column(const TableLayout& layout, std::optional<std::size_t> values) {
  const std::vector<std::size_t> named = time_columns(layout.headings);
  if (named.empty()) return layout.numeric_columns.empty() ? 0 : signal_columns(layout)[0];
  const auto after = std::lower_bound(named.begin(), named.end(), values.value_or(0));
  return after == named.begin() ? named[0] : *(after - 1);
}

std::size_t only_value_column(const TableLayout& layout, std::size_t time) {
  std::vector<std::size_t> others = signal_columns(layout);
  std::erase(others, time);
  if (others.size() == 1) return others[0];
  Lines first_row = layout.body;
  first_row.advance();
  throw InputError(
      first_row.place(),
      fmt::format(
          "the layout is ambiguous: besides the time there are columns {}. Choose the one with the "
          "values, by `column` or an input's \"column\".{}",
          labels(layout, others),
          layout.separator == ',' ? " If some commas are decimal commas, save it with semicolons."
                                  : ""));
}

Record read_table(const Lines& start, const std::string& column) {
  const TableLayout layout = find_layout(start);
  const auto chosen = column.empty() ? std::nullopt : std::optional(find_column(layout, column));
  const std::size_t time = time_column(layout, chosen);
  const std::size_t value = chosen ? *chosen : only_value_column(layout, time);
  if (value == time) {
    throw InputError(start.file(),
                     fmt::format("column {} holds the times. Choose another for the values.",
                                 column_label(layout, time)));
  }
  std::vector<std::vector<double>> read = read_columns(layout, {time, value}, time);
  if (!std::isfinite(read[0].back() - read[0].front())) {
    throw InputError(start.file(), "the span of the times overflows. Use a larger unit.");
  }
  Record record{std::move(read[0]), std::move(read[1]), Record::Quantity::Unstated, "",
                layout.diagnostics};
  for (std::size_t row = 0; row < layout.headings.size() && record.quantity_line == 0; ++row) {
    if (value < layout.headings[row].size()) {
      record.quantity = quantity_in(layout.headings[row][value]);
    }
    if (record.quantity != Record::Quantity::Unstated) {
      record.quantity_line = layout.heading_lines[row];
    }
  }
  record.is_in_g = names_unit_g(heading_of(layout.headings, value));
  if (const std::string unit = other_time_unit(heading_of(layout.headings, time)); !unit.empty()) {
    record.diagnostics.push_back(
        {"record-time-unit", fmt::format("{}: the times are in {} and are not converted. Give "
                                         "periods and steps in the same unit.",
                                         start.file().file, unit)});
  }
  return record;
}

}  // namespace

Record parse_record(std::string_view bytes, const std::string& name, const std::string& column) {
  static const std::map<std::string, Record::Quantity> peer_extensions{
      {".at2", Record::Quantity::Acceleration},
      {".vt2", Record::Quantity::Velocity},
      {".dt2", Record::Quantity::Displacement}};
  const auto extension =
      peer_extensions.find(lowercase(std::filesystem::path(name).extension().string()));
  const bool is_named_as_peer = extension != peer_extensions.end();

  const Lines start(bytes, name);
  std::optional<Record> peer = read_peer(start, is_named_as_peer);
  if (peer && !column.empty()) {
    throw InputError(start.file(),
                     "a column is chosen, but a PEER file holds one signal. Leave the column out.");
  }
  Record record = peer ? std::move(*peer) : read_table(start, column);
  if (is_named_as_peer && record.quantity == Record::Quantity::Unstated) {
    record.quantity = extension->second;
    record.is_in_g = record.quantity == Record::Quantity::Acceleration;
  }
  record.hash = content_hash(bytes);
  return record;
}

Record read_record(const std::filesystem::path& file, const std::string& column) {
  return parse_record(read_file(file, limits::record_bytes), file.string(), column);
}

void require_sound_series(const TimeSeries& series, const Place& place) {
  const auto& [times, values] = series;
  if (times.size() != values.size()) {
    throw InputError(place,
                     fmt::format("there are {} times and {} values. Give one time for each value.",
                                 times.size(), values.size()));
  }
  if (times.size() < 2 || times.size() > limits::record_rows) {
    throw InputError(place, fmt::format("a record cannot have {}. Give from 2 to {}.",
                                        counted(times.size(), "sample"), limits::record_rows));
  }
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times[i] - times[0]) || !std::isfinite(values[i])) {
      throw InputError(
          place,
          fmt::format("sample {}, counted from 0, is not finite. Remove it, or fill the gap.", i));
    }
    if (i > 0 && times[i] <= times[i - 1]) {
      throw InputError(place,
                       fmt::format("sample {}, counted from 0, is at time {}, which does not come "
                                   "after {}. Give the samples in order, each time once.",
                                   i, times[i], times[i - 1]));
    }
  }
}

void require_acceleration(const Record& record, const std::filesystem::path& file) {
  if (record.may_be_acceleration()) return;
  throw InputError(
      {.file = file.string()},
      fmt::format(
          "{} that this is a {} record, but a response spectrum needs the ground's acceleration. "
          "Give the acceleration record, which PEER names .AT2, or correct the label.",
          record.quantity_line == 0 ? "the name says"
                                    : fmt::format("line {}: the header says", record.quantity_line),
          record.quantity == Record::Quantity::Velocity ? "velocity" : "displacement"));
}

}  // namespace stiction::records
