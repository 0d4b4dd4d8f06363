#include "host/records/rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/records/decimal_marks.hpp"
#include "host/records/numbers.hpp"
#include "host/records/words.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

bool is_skipped(std::string_view line) { return is_blank(line) || is_comment(line); }

// Such as 1.2x3, NaN or *****.
bool is_damaged_number(std::string_view word) {
  const std::size_t digit = word.find_first_of("0123456789");
  return marks_missing_value(word) || word.find_first_not_of('*') == std::string_view::npos ||
         (digit != std::string_view::npos && digit == word.find_first_not_of("+-.") &&
          word.find('.') != std::string_view::npos);
}

}  // namespace

NumberRows::NumberRows(const Lines& start, Shape shape) : body_(start) {
  constexpr std::size_t most_lines = 10'000;
  constexpr std::size_t most_rows = 1'100;  // more than a matrix has
  for (Lines lines = start; lines.advance() && lines.number() < most_lines; body_ = lines) {
    if (is_blank(lines.line())) continue;
    const Cells cells = words(lines.line());
    const auto is_of_row = [&](std::string_view word) {
      std::vector<double> values;
      return append_numbers(word, values) || is_damaged_number(word);
    };
    if (!is_comment(lines.line()) && std::ranges::all_of(cells, is_of_row)) break;
    heading_ = lines;
  }
  // Whole numbers in a table look the same, but there the first of each row rises, or they
  // make a square.
  if (body_.rest().find(',') == std::string_view::npos) return;
  const std::vector<std::vector<double>> parted = sample(most_rows);
  const auto stays_or_falls = [](const auto& row, const auto& next) { return next[0] <= row[0]; };
  const bool may_be_table =
      parted.size() > 1 &&
      (shape == Shape::Square
           ? parted[0].size() == parted.size()
           : parted[0].size() == 2 &&
                 std::ranges::adjacent_find(parted, stays_or_falls) == parted.end());
  Lines lines = body_;
  bool has_point = false;
  for (std::size_t rows = 0; rows < parted.size() && lines.advance();) {
    if (is_skipped(lines.line())) continue;
    ++rows;
    has_point = has_point || lines.line().find('.') != std::string_view::npos;
  }
  has_decimal_commas_ = !has_point && !may_be_table;
  if (has_decimal_commas_ && sample(most_rows).size() < parted.size()) has_decimal_commas_ = false;
}

Cells NumberRows::words(std::string_view line) const {
  const std::string_view between = has_decimal_commas_ ? " \t;\"\x1A" : " \t;\"\x1A,";
  line = line.substr(0, line.find(" # "));
  Cells cells;
  for (std::size_t at = 0; cells.size() <= limits::record_rows &&
                           (at = line.find_first_not_of(between, at)) != std::string_view::npos;
       at += cells.back().size()) {
    cells.push_back(line.substr(at, line.find_first_of(between, at) - at));
  }
  return cells;
}

std::optional<std::string_view> NumberRows::append(std::string_view line,
                                                   std::vector<double>& values) const {
  for (const std::string_view word : words(line)) {
    if (const std::optional<double> value = parse_number(word)) {
      values.push_back(*value);
    } else if (!append_numbers(word, values)) {
      return word;
    }
  }
  return std::nullopt;
}

std::vector<std::vector<double>> NumberRows::sample(std::size_t most) const {
  std::vector<std::vector<double>> rows;
  for (Lines lines = body_; rows.size() < most && lines.advance();) {
    if (is_skipped(lines.line())) continue;
    std::vector<double> row;
    if (append(lines.line(), row) || row.empty()) break;
    rows.push_back(std::move(row));
  }
  return rows;
}

NumberRows::All NumberRows::read() const {
  All all;
  DecimalMarks marks;
  bool has_semicolons = false;
  std::optional<Lines> short_row;
  for (Lines lines = body_; lines.advance();) {
    if (is_skipped(lines.line())) continue;
    const std::size_t before = all.values.size();
    if (const auto word = append(lines.line(), all.values)) {
      if (all.values.size() == before && starts_closing_text(lines)) break;
      throw InputError(lines.place(),
                       fmt::format("{} is not a number. Write a plain, finite one such as -1.5e-3, "
                                   "or put # before the row if it is a comment.",
                                   quote(*word)));
    }
    if (has_decimal_commas_) {
      for (const std::string_view word : words(lines.line())) marks.note(word, lines);
      has_semicolons = has_semicolons || lines.line().find(';') != std::string_view::npos;
    }
    const std::size_t width = all.values.size() - before;
    if (before == 0) all.width = width;
    if (short_row || width > all.width) {
      throw InputError(short_row.value_or(lines).place(),
                       fmt::format("this row does not have the {} of the first, and only the last "
                                   "may be shorter. Restore it, or put # before a line of the "
                                   "header that holds only numbers.",
                                   counted(all.width, "number")));
    }
    if (width < all.width) short_row = lines;
    if (all.values.size() > limits::record_rows) {
      throw InputError(lines.place(), fmt::format("the file has more than the limit of {} values. "
                                                  "Shorten it, or resample it.",
                                                  limits::record_rows));
    }
    all.last_line = lines.number();
  }
  marks.require_certain(has_semicolons ? ';' : ' ');
  return all;
}

}  // namespace stiction::records
