#include "host/records/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/records/columns.hpp"
#include "host/records/numbers.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

// Fewer whole numbers may well be times in seconds.
constexpr std::size_t fewest_doubted_rows = 10;

std::vector<double> first_values(const TableLayout& layout, std::size_t column) {
  std::vector<double> values;
  Cells cells;
  for (Lines lines = layout.body; values.size() < rows_judged && lines.advance();) {
    if (is_comment(lines.line())) continue;
    split(lines.line(), layout.separator, cells);
    if (const auto value = parse_number(column < cells.size() ? cells[column] : ""))
      values.push_back(*value);
  }
  return values;
}

bool are_whole(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

bool are_consecutive(const std::vector<double>& values) {
  const auto skips = [](double value, double next) { return next != value + 1; };
  return are_whole(values) && std::ranges::adjacent_find(values, skips) == values.end();
}

// A heading that says so decides. Without one, only a `dt` tells them from seconds.
bool starts_with_row_numbers(const TableLayout& layout, double dt) {
  if (layout.numeric_columns.empty() || layout.numeric_columns[0] != 0) return false;
  const std::string heading = heading_of(layout.headings, 0);
  if (names_time(heading) && !names_row_numbers(heading)) return false;
  const std::vector<double> values = first_values(layout, 0);
  if (layout.headings.empty() || !names_row_numbers(heading))
    return dt > 0 && dt != 1 && are_consecutive(values);
  return names_time(heading) || (heading.empty() && layout.numeric_columns.size() == 2)
             ? are_consecutive(values)
             : are_whole(values);
}

// The one headed as time, or else the first. Of several, as when each channel has its own, the last
// before the values.
std::optional<std::size_t> time_column(const TableLayout& layout,
                                       const std::vector<std::size_t>& signals,
                                       std::optional<std::size_t> values, double dt) {
  std::vector<std::size_t> named = time_columns(layout.headings);
  if (signals.size() < layout.numeric_columns.size()) std::erase(named, 0);
  if (!named.empty()) {
    const auto after = std::lower_bound(named.begin(), named.end(), values.value_or(0));
    return after == named.begin() ? named[0] : *(after - 1);
  }
  if (signals.size() < 2 || !may_be_times(first_values(layout, signals[0]), dt > 0))
    return std::nullopt;
  return signals[0];
}

std::string labels(const TableLayout& layout, const std::vector<std::size_t>& columns) {
  std::vector<std::string> all;
  for (const std::size_t column : columns) all.push_back(column_label(layout, column));
  return listed(all);
}

std::size_t only_value_column(const TableLayout& layout, const std::vector<std::size_t>& others) {
  if (others.empty()) {
    throw InputError(layout.body.file(), "the table has no column of values. Add one.");
  }
  if (others.size() == 1) return others[0];
  Lines first_row = layout.body;
  first_row.advance();
  throw InputError(
      first_row.place(),
      fmt::format("the layout is ambiguous: there are columns {}. Choose the one with the "
                  "values, by `column` or an input's \"column\".{}",
                  labels(layout, others),
                  layout.separator == ','
                      ? " If some commas are decimal commas, save it with semicolons."
                      : ""));
}

// A missing row would shift all the later samples.
void require_no_gap(const TableLayout& layout, const std::vector<double>& numbers) {
  for (std::size_t i = 2; i < numbers.size(); ++i) {
    if (numbers[i] - numbers[i - 1] == numbers[1] - numbers[0]) continue;
    throw InputError(layout.body.file(),
                     fmt::format("the row number {} follows {}, so the rows are not evenly spaced. "
                                 "Restore the missing rows, or add a column of times.",
                                 numbers[i], numbers[i - 1]));
  }
}

// As where a long record is printed with several pairs of a time and a value to a row.
void require_one_time_a_row(const TableLayout& layout, std::size_t time,
                            const std::vector<std::size_t>& others) {
  if (others.size() < 3) return;
  const std::vector<double> times = first_values(layout, time);
  const std::vector<double> later = first_values(layout, others[1]);
  std::size_t rows = 0;
  while (rows + 1 < std::min(times.size(), later.size()) && times[rows] < later[rows] &&
         later[rows] < times[rows + 1])
    ++rows;
  if (rows < fewest_doubted_rows || rows + 2 < times.size() ||
      names_time(heading_of(layout.headings, others[1])))
    return;
  throw InputError(
      layout.body.file(),
      fmt::format("column {} holds the times between those of two rows, so each row has "
                  "several samples. Save the file with one time and value to a row.",
                  column_label(layout, others[1])));
}

Record with_own_times(const TableLayout& layout, std::size_t time, std::size_t value) {
  const Place file = layout.body.file();
  if (value == time) {
    throw InputError(file, fmt::format("column {} holds the times. Choose another for the values.",
                                       column_label(layout, time)));
  }
  std::vector<std::vector<double>> read = read_columns(layout, {time, value}, time);
  if (!std::isfinite(read[0].back() - read[0].front()))
    throw InputError(file, "the span of the times overflows. Use a larger unit.");
  Record record{.times = std::move(read[0]), .values = std::move(read[1]), .has_own_times = true};
  const std::string heading = heading_of(layout.headings, time);
  if (const std::string unit = other_time_unit(heading); !unit.empty()) {
    record.diagnostics.push_back(
        {"record-time-unit", fmt::format("{}: the times are in {} and are not converted. Give "
                                         "periods and steps in the same unit.",
                                         file.file, unit)});
  } else if (!names_time(heading) && record.times.size() >= fewest_doubted_rows &&
             are_whole(record.times)) {
    const char* advice =
        record.times[1] - record.times[0] == 1
            ? R"(If they count the rows, give the spacing as `dt`. If not, head the column "time".)"
            : R"(Give periods and steps in their unit, and head the column "time".)";
    record.diagnostics.push_back(
        {"record-row-numbers",
         fmt::format("{}: column {} holds whole numbers, which are taken as times. {}", file.file,
                     column_label(layout, time), advice)});
  }
  return record;
}

Record with_spacing(const TableLayout& layout, std::size_t value, bool has_row_numbers, double dt) {
  std::vector<std::size_t> columns{value};
  if (has_row_numbers) columns.push_back(0);
  std::vector<std::vector<double>> read = read_columns(layout, columns, std::nullopt);
  if (has_row_numbers) require_no_gap(layout, read[1]);
  Record record{.times = even_times(read[0].size(), dt, layout.body.file())};
  record.values = std::move(read[0]);
  return record;
}

}  // namespace

// Without a `dt`, a short column has the benefit of the doubt, since it is refused if it is wrong.
bool may_be_times(std::span<const double> values, bool has_dt) {
  constexpr std::size_t many = 20;
  std::size_t rises = 0;
  std::size_t falls = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    rises += values[i] > values[i - 1] ? 1 : 0;
    falls += values[i] < values[i - 1] ? 1 : 0;
  }
  if (!has_dt) return rises + falls < many || 10 * std::min(rises, falls) < rises + falls;
  return (10 * falls <= rises && 2 * rises + 1 >= values.size()) || (rises == 0 && falls >= many);
}

void refuse_for_want_of_dt(const Place& place, std::string_view holds) {
  throw InputError(place, fmt::format("the file has {}, and no times. Give the time from one "
                                      "sample to the next, by `dt` or an input's \"dt\".",
                                      holds));
}

Record read_table(const Lines& start, const Selection& selection) {
  const TableLayout layout = find_layout(start);
  const auto chosen = selection.column.empty()
                          ? std::nullopt
                          : std::optional(find_column(layout, selection.column));
  const bool has_row_numbers = starts_with_row_numbers(layout, selection.dt);
  std::vector<std::size_t> signals = layout.numeric_columns;
  if (has_row_numbers) signals.erase(signals.begin());
  const std::optional<std::size_t> time = time_column(layout, signals, chosen, selection.dt);
  if (time) {
    std::erase(signals, *time);
    require_one_time_a_row(layout, *time, signals);
  } else if (selection.dt == 0) {
    refuse_for_want_of_dt(start.file(), has_row_numbers ? "row numbers" : "columns of values");
  }
  const std::size_t value = chosen ? *chosen : only_value_column(layout, signals);
  Record record = time ? with_own_times(layout, *time, value)
                       : with_spacing(layout, value, has_row_numbers, selection.dt);
  record.diagnostics.insert(record.diagnostics.begin(), layout.diagnostics.begin(),
                            layout.diagnostics.end());
  for (std::size_t row = 0; row < layout.headings.size() && record.quantity_line == 0; ++row) {
    if (value < layout.headings[row].size()) {
      record.quantity = quantity_in(layout.headings[row][value]);
    }
    if (record.quantity != Record::Quantity::Unstated) {
      record.quantity_line = layout.heading_lines[row];
    }
  }
  record.unit = acceleration_unit(heading_of(layout.headings, value));
  return record;
}

}  // namespace stiction::records
