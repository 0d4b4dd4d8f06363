#include "host/records/plain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/records/doubts.hpp"
#include "host/records/headings.hpp"
#include "host/records/rows.hpp"
#include "host/records/table.hpp"
#include "host/records/words.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

using Rows = std::vector<std::vector<double>>;

constexpr std::size_t telling_rows = 20;

bool has_headings(const NumberRows& file, std::size_t columns) {
  if (!file.heading()) return false;
  const std::string_view line = file.heading()->line();
  Cells cells;
  return std::ranges::any_of(std::string_view(",;\t "), [&](char separator) {
    split(line, separator, cells);
    return cells.size() == columns ||
           (separator != ' ' && cells.size() > 1 && names_time(cells[0]));
  });
}

bool are_values_alone(const NumberRows& file, const Rows& rows, const Selection& selection) {
  if (rows.empty()) return false;
  const auto is_single = [](const std::vector<double>& row) { return row.size() == 1; };
  // A few rows such as "2,1" are refused either way, and are more likely a table.
  const bool is_doubtful = selection.dt == 0 && rows.size() < telling_rows &&
                           file.body().rest().find(',') != std::string_view::npos;
  if (std::ranges::all_of(rows, is_single)) return !has_headings(file, 0) && !is_doubtful;
  if (!selection.column.empty()) return false;
  if (rows.size() == 1) return selection.dt > 0 && rows[0].size() > 2;
  std::vector<double> firsts;
  for (const std::vector<double>& row : rows) firsts.push_back(row[0]);
  if (may_be_times(firsts, selection.dt > 0)) return false;
  return !has_headings(file, rows[0].size()) || roughness_along_rows(file) < 0.5;
}

Record read_values_alone(const NumberRows& file, const Selection& selection) {
  const Place place = file.body().file();
  if (!selection.column.empty()) {
    throw InputError(place, "a column is chosen, but the file holds one signal. Leave it out.");
  }
  if (selection.dt == 0) refuse_for_want_of_dt(place, "values alone");
  NumberRows::All all = file.read();
  // A count alone may stand above them.
  if (all.width == 1 && all.values.size() > telling_rows &&
      all.values[0] == static_cast<double>(all.values.size() - 1))
    all.values.erase(all.values.begin());
  if (all.values.size() < 2)
    throw InputError(place, "the file has fewer than two values. Check that it is complete.");
  require_no_stray_value(file, all);
  Record record{.times = even_times(all.values.size(), selection.dt, place)};
  record.values = std::move(all.values);
  if (const std::optional<Lines>& heading = file.heading()) {
    record.unit = acceleration_unit(heading->line());
    record.quantity = quantity_in(heading->line());
    if (record.quantity != Record::Quantity::Unstated) record.quantity_line = heading->number();
  }
  return record;
}

Record read_rows_or_table(const Lines& start, const Selection& selection) {
  const NumberRows file(start);
  Rows rows = file.sample(rows_judged);
  // Below a damaged first row, the others tell which reader should refuse it.
  if (Lines below = file.body(); rows.empty() && below.advance())
    rows = NumberRows(below).sample(rows_judged);
  const bool is_table = !are_values_alone(file, rows, selection);
  Record record = is_table ? read_table(start, selection) : read_values_alone(file, selection);
  if (!record.has_own_times) doubt_columns(file, is_table, record);
  doubt_samples(start.file(), record);
  compare_with_titles(start, file, record);
  return record;
}

// The line with a count and a step. Unlike a table's first row, it is not followed by a later time.
std::optional<Lines> find_count_and_step(const Lines& start, double& count, double& step) {
  const NumberRows file(start);
  Lines lines = file.body();
  if (!lines.advance()) return std::nullopt;
  const Rows first = file.sample(1);
  if (first.empty() || first[0].size() != 2) return std::nullopt;
  count = first[0][0];
  step = first[0][1];
  if (count < 2 || count != std::floor(count) || step <= 0 || step == std::floor(step))
    return std::nullopt;
  const Rows next = NumberRows(lines).sample(1);
  return !next.empty() && (next[0].size() != 2 || next[0][0] < count) ? std::optional(lines)
                                                                      : std::nullopt;
}

Record read_announced_or_not(const Lines& start, Selection selection) {
  double count = 0;
  double step = 0;
  const std::optional<Lines> header = find_count_and_step(start, count, step);
  if (!header) return read_rows_or_table(start, selection);
  const Announced wanted = announced(count, "this line", header->place());
  selection.dt = step;
  Record record = read_rows_or_table(*header, selection);
  if (record.values.size() != wanted.count) {
    Lines last = *header;
    while (last.advance()) {
    }
    refuse_count(wanted, record.values.size(), last.number());
  }
  const double spacing = (record.times.back() - record.times.front()) / (count - 1);
  if (std::abs(spacing - step) > 0.005 * step) {
    throw InputError(
        header->place(),
        fmt::format("this line announces a step of {}, but the times are {:.6g} apart. "
                    "Correct it, or put # before it.",
                    step, spacing));
  }
  if (const std::optional<Lines> title = NumberRows(start).heading(); title && record.unit.empty())
    record.unit = acceleration_unit(title->line());
  return record;
}

}  // namespace

Record read_plain(const Lines& start, Selection selection) try {
  return read_announced_or_not(start, std::move(selection));
} catch (const InputError& error) {
  const std::string extension =
      lowercase(std::filesystem::path(start.file().file).extension().string());
  const bool is_table = extension == ".csv" || extension == ".tsv";
  const NumberRows file(start);
  constexpr std::size_t longest_title = 5;
  if (is_table || (file.body().number() <= longest_title && !file.sample(1).empty())) throw;
  throw InputError(error.place(), error.cause() + ' ' + std::string(advice_on_other_formats));
}

}  // namespace stiction::records
