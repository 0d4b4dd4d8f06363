#include "host/records/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "host/records/decimal_marks.hpp"
#include "host/records/numbers.hpp"
#include "host/records/words.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::records {
namespace {

void require_width(const Cells& cells, const TableLayout& layout, const Lines& lines) {
  const auto allowed = static_cast<std::ptrdiff_t>(std::min(cells.size(), layout.most_numbers));
  if (cells.size() < layout.fewest_cells) {
    throw InputError(lines.place(),
                     fmt::format("{} has {} of the table's {} columns, so a cell is empty or "
                                 "missing. Complete the row, or "
                                 "put # before it if it is a comment.",
                                 quote(lines.line()), cells.size(), layout.fewest_cells));
  }
  if (std::any_of(cells.begin() + allowed, cells.end(), is_number)) {
    throw InputError(
        lines.place(),
        fmt::format("{} has numbers beyond the table's {} columns, so the layout is ambiguous. {}",
                    quote(lines.line()), layout.most_numbers,
                    layout.separator == ',' ? "If it has decimal commas, save it with semicolons."
                                            : "Give every row the same columns."));
  }
}

[[noreturn]] void refuse_cell(std::string_view cell, const std::string& column,
                              const Lines& lines) {
  if (cell.empty()) {
    throw InputError(
        lines.place(),
        fmt::format("the cell in column {} is empty. Fill it in, or delete the row.", column));
  }
  throw InputError(
      lines.place(),
      fmt::format("{} in column {} is not a number. Write a plain, finite one such as -1.5e-3, or "
                  "put # before the row if it is a comment.",
                  quote(cell), column));
}

void require_later(double time, double previous, const Lines& lines) {
  if (time > previous) return;
  throw InputError(
      lines.place(),
      time < previous
          ? fmt::format("the time goes backwards, from {} to {}. Times must increase: sort the "
                        "rows, or check which column holds them. If none does, give `dt`.",
                        previous, time)
          : fmt::format("the time {} is repeated. Times must increase: delete the row, or save "
                        "them with more digits.",
                        time));
}

}  // namespace

std::size_t find_column(const TableLayout& layout, const std::string& name) {
  std::size_t number = 0;
  const char* end = name.data() + name.size();
  if (std::from_chars(name.data(), end, number).ptr == end && name[0] != '0' && number >= 1 &&
      number <= layout.most_numbers) {
    return number - 1;
  }
  const std::vector<std::size_t> found = columns_called(layout.headings, name);
  if (found.size() == 1) return found[0];
  if (found.size() > 1) {
    throw InputError(layout.body.file(),
                     fmt::format("columns {} and {} are both called {}. Choose one by its number.",
                                 found[0] + 1, found[1] + 1, quote(name)));
  }
  std::vector<std::string> names;
  for (auto row = layout.headings.rbegin(); row != layout.headings.rend(); ++row) {
    if (row->empty() || std::count(row->begin(), row->end(), "") > 1 || (*row)[1].empty()) continue;
    names.insert(names.end(), row->begin(), row->end());
  }
  std::erase(names, "");
  throw InputError(
      layout.body.file(),
      fmt::format("there is no column {}. {} A number from 1 to {} will do.", quote(name),
                  names.empty() ? "The table has no headings." : suggestion(name, names),
                  layout.most_numbers));
}

std::string column_label(const TableLayout& layout, std::size_t column) {
  const std::string heading = heading_of(layout.headings, column);
  return fmt::format("{}{}", column + 1, heading.empty() ? "" : " (" + quote(heading) + ")");
}

std::vector<std::vector<double>> read_columns(const TableLayout& layout,
                                              const std::vector<std::size_t>& columns,
                                              std::optional<std::size_t> time) {
  Lines lines = layout.body;
  // Growing by doubling would need three times the memory at its peak.
  const auto line_ends = std::count(lines.rest().begin(), lines.rest().end(), '\n');
  std::vector<std::vector<double>> all(columns.size());
  for (std::vector<double>& values : all) {
    values.reserve(std::min(static_cast<std::size_t>(line_ends) + 1, limits::record_rows));
  }

  DecimalMarks marks;
  Cells cells;
  std::size_t rows = 0;
  while (lines.advance()) {
    if (is_blank(lines.line()) || is_comment(lines.line())) continue;
    if (starts_closing_text(lines)) break;
    if (++rows > limits::record_rows) {
      throw InputError(
          lines.place(),
          fmt::format("the table has more than the limit of {} rows. Shorten it, or resample it.",
                      limits::record_rows));
    }
    split(lines.line(), layout.separator, cells);
    require_width(cells, layout, lines);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string_view cell = columns[i] < cells.size() ? cells[columns[i]] : "";
      const std::optional<double> value = parse_number(cell);
      if (!value) refuse_cell(cell, column_label(layout, columns[i]), lines);
      marks.note(cell, lines);
      if (columns[i] == time && rows > 1) require_later(*value, all[i].back(), lines);
      all[i].push_back(*value);
    }
  }
  marks.require_certain(layout.separator);
  if (rows < 2) {
    throw InputError(lines.file(),
                     "the table has fewer than two rows of numbers. Check that it is complete.");
  }
  return all;
}

}  // namespace stiction::records
