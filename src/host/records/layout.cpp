#include "host/records/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "host/records/numbers.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::records {
namespace {

constexpr std::size_t lines_searched = 10'000;
constexpr std::size_t rows_sampled = 500;
constexpr std::size_t most_heading_rows = 3;

// Decimal commas make rows such as "0,5;1,5" look separated by commas, so the order matters.
constexpr std::array separators{';', '\t', ',', ' '};

std::size_t count_numbers(const Cells& cells) {
  return static_cast<std::size_t>(std::count_if(cells.begin(), cells.end(), is_number));
}

// The separator that leaves nothing but numbers, or else the first that leaves two.
std::optional<char> separator_of(std::string_view line) {
  std::optional<char> partial;
  Cells cells;
  for (const char separator : separators) {
    if (line.find(separator) == std::string_view::npos) continue;
    split(line, separator, cells);
    std::erase(cells, "");
    const std::size_t numbers = count_numbers(cells);
    if (numbers >= 2 && numbers == cells.size()) return separator;
    if (numbers >= 2 && !partial) partial = separator;
  }
  return partial;
}

template <class Key>
Key commonest(const std::map<Key, std::size_t>& votes) {
  return std::max_element(votes.begin(), votes.end(),
                          [](const auto& a, const auto& b) { return a.second < b.second; })
      ->first;
}

[[noreturn]] void refuse_for_want_of_rows(Lines lines) {
  while (lines.advance() && lines.number() <= lines_searched) {
    if (trimmed(lines.line()).find_first_of("0123456789") > 2) continue;
    throw InputError(
        lines.place(),
        fmt::format(
            "{} does not hold two numbers, and nor does any other row. A table needs two columns "
            "of "
            "plain numbers, such as the time and the value, with no cell empty and no unit in it.",
            quote(lines.line())));
  }
  throw InputError(lines.file(),
                   "no row of numbers was found. Give a table with two or more columns.");
}

// What most of the first rows have in common.
struct Shape {
  char separator = ',';
  std::size_t cells = 0;
  std::vector<std::size_t> full_columns = {};  // in which the usual row has numbers
  bool has_only_integers = true;
  std::vector<std::string_view> rows = {};
};

Shape sample_rows(const Lines& start) {
  std::map<char, std::vector<std::string_view>> rows;
  std::map<char, std::size_t> votes;
  Lines lines = start;
  for (std::size_t found = 0;
       found < rows_sampled && lines.advance() && lines.number() <= lines_searched;) {
    const auto separator = is_comment(lines.line()) ? std::nullopt : separator_of(lines.line());
    if (!separator) continue;
    rows[*separator].push_back(lines.line());
    // A title may hold numbers too, but seldom starts with one.
    const bool starts_as_row = trimmed(lines.line()).find_first_of("0123456789") <= 3;
    votes[*separator] += starts_as_row ? rows_sampled : 1;
    ++found;
  }
  if (votes.empty()) refuse_for_want_of_rows(start);
  char separator = commonest(votes);
  Cells cells;
  for (const std::string_view row : rows[' ']) {
    split(row, ' ', cells);
    if (separator == '\t' && count_numbers(cells) == cells.size()) separator = ' ';
  }
  if (separator == ' ') rows[' '].insert(rows[' '].end(), rows['\t'].begin(), rows['\t'].end());
  return {.separator = separator, .rows = std::move(rows[separator])};
}

Shape find_shape(const Lines& start) {
  Shape shape = sample_rows(start);
  Cells cells;
  std::map<std::vector<std::size_t>, std::size_t> patterns;
  std::map<std::size_t, std::size_t> widths;
  for (const std::string_view row : shape.rows) {
    split(row, shape.separator, cells);
    std::vector<std::size_t> numeric;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (!is_number(cells[column])) continue;
      numeric.push_back(column);
      if (cells[column].find('.') != std::string_view::npos) shape.has_only_integers = false;
    }
    const std::size_t weight = is_number(cells[0]) ? rows_sampled : 1;
    patterns[numeric] += weight;
    widths[cells.size()] += weight;
  }
  shape.cells = commonest(widths);
  shape.full_columns = commonest(patterns);
  if (shape.full_columns.size() < 2) refuse_for_want_of_rows(start);
  return shape;
}

std::size_t count_full(const Cells& cells, const Shape& shape) {
  return static_cast<std::size_t>(std::count_if(
      shape.full_columns.begin(), shape.full_columns.end(),
      [&](std::size_t column) { return column < cells.size() && is_number(cells[column]); }));
}

bool is_label(std::string_view cell) {
  return !cell.empty() && !is_number(cell) && !marks_missing_value(cell) &&
         std::string_view("0123456789+-.*?").find(cell[0]) == std::string_view::npos;
}

// A row of the data that lacks a number, which must not be passed over as a heading.
bool is_damaged(const Cells& cells, const Shape& shape) {
  if (count_full(cells, shape) == 0 &&
      std::none_of(cells.begin(), cells.end(), marks_missing_value)) {
    return false;
  }
  if (shape.separator == ' ') return std::none_of(cells.begin(), cells.end(), is_label);
  return std::none_of(
      shape.full_columns.begin(), shape.full_columns.end(),
      [&](std::size_t column) { return column < cells.size() && is_label(cells[column]); });
}

// Between spaces, "Time (s)" and "Ground motion" are one heading each, if that makes the count
// right.
std::vector<std::string> spaced_headings(const Cells& words, std::size_t wanted) {
  std::vector<std::string> headings;
  for (const bool joins_neighbours : {false, true}) {
    headings.clear();
    for (std::size_t i = 0; i < words.size(); ++i) {
      const bool is_unit = words[i].starts_with('(') || words[i].starts_with('[');
      const char* gap = i == 0 ? nullptr : words[i - 1].data() + words[i - 1].size();
      if (i > 0 && words.size() != wanted &&
          (is_unit || (joins_neighbours && *gap == ' ' && gap + 1 == words[i].data()))) {
        headings.back().append(" ").append(words[i]);
      } else {
        headings.emplace_back(words[i]);
      }
    }
    if (headings.size() == wanted) return headings;
  }
  return {};
}

// Nothing, unless the line has a cell for each column of numbers.
std::vector<std::string> headings_in(std::string_view line, const Shape& shape) {
  if (is_comment(line)) {
    line.remove_prefix(std::min(line.find_first_not_of("#%!/ "), line.size()));
    if (line.starts_with("sep=")) return {};
  }
  Cells cells;
  split(line, shape.separator, cells);
  if (shape.separator == '\t' && cells.size() == 1) split(line, ' ', cells);
  if (line.find(shape.separator) == std::string_view::npos || shape.separator == ' ') {
    return spaced_headings(cells, shape.cells);
  }
  if (cells.size() <= shape.full_columns.back()) return {};
  return {cells.begin(), cells.end()};
}

// Leaves `layout.body` before the first row, and gives the places before the lines of text above.
std::vector<Lines> find_body(TableLayout& layout, const Shape& shape) {
  std::vector<Lines> above;
  std::optional<Lines> first_damaged;
  Cells cells;
  for (Lines lines = layout.body; lines.advance(); layout.body = lines) {
    if (is_blank(lines.line())) continue;
    if (!is_comment(lines.line())) {
      split(lines.line(), shape.separator, cells);
      if (count_full(cells, shape) == shape.full_columns.size() &&
          (shape.separator != ' ' || cells.size() == shape.cells)) {
        break;
      }
      if (is_damaged(cells, shape)) {
        if (!first_damaged) first_damaged = layout.body;
        continue;
      }
      first_damaged.reset();
    }
    above.push_back(layout.body);
  }
  if (first_damaged) layout.body = *first_damaged;
  return above;
}

// The line just above the numbers may be a title, a heading, or a row with a word in it.
void judge_last_text(const Lines& before, const Shape& shape, TableLayout& layout) {
  Lines lines = before;
  lines.advance();
  if (is_comment(lines.line())) return;
  Cells cells;
  split(lines.line(), shape.separator, cells);
  if (shape.separator == ',' && shape.has_only_integers && layout.headings.empty() &&
      cells.size() >= 2 && 2 * cells.size() >= shape.cells) {
    throw InputError(
        lines.place(),
        fmt::format(
            "there are {} headings over {} columns of whole numbers, so the layout is ambiguous: "
            "some "
            "commas may be decimal commas. Save the table with semicolons, or with decimal points.",
            cells.size(), shape.cells));
  }
  if (cells.size() != shape.cells || count_full(cells, shape) == 0 ||
      std::any_of(cells.begin(), cells.end(), names_time)) {
    return;
  }
  if (layout.headings.size() > 1 || (shape.separator != ' ' && is_number(cells[0]))) {
    layout.body = before;
    if (layout.headings.empty()) return;
    layout.headings.erase(layout.headings.begin());
    layout.heading_lines.erase(layout.heading_lines.begin());
  } else {
    layout.diagnostics.push_back(
        {"record-title", fmt::format("{}: line {}: {} is taken as a title, though it holds a "
                                     "number. If it is one, put # before it.",
                                     lines.file().file, lines.number(), quote(lines.line()))});
  }
}

void find_columns(const Shape& shape, TableLayout& layout) {
  std::size_t named = 0;
  for (const std::vector<std::string>& row : layout.headings) {
    for (std::size_t column = named; column < row.size(); ++column) {
      if (!row[column].empty()) named = column + 1;
    }
  }
  // A column with gaps is still a column, and must not be overlooked.
  std::vector<bool> has_number(std::max(shape.cells, named));
  for (const std::size_t column : shape.full_columns) {
    if (column < has_number.size()) has_number[column] = true;
  }
  Cells cells;
  for (const std::string_view row : shape.rows) {
    if (row.data() < layout.body.rest().data()) continue;
    split(row, shape.separator, cells);
    for (std::size_t column = 0; column < std::min(cells.size(), has_number.size()); ++column) {
      if (is_number(cells[column])) has_number[column] = true;
    }
  }
  for (std::size_t column = 0; column < has_number.size(); ++column) {
    if (has_number[column]) layout.numeric_columns.push_back(column);
  }
  const bool by_spaces = shape.separator == ' ';
  layout.fewest_cells = by_spaces ? shape.cells : shape.full_columns.back() + 1;
  layout.most_numbers = std::max(layout.fewest_cells, named);
  if (!layout.numeric_columns.empty()) {
    layout.most_numbers = std::max(layout.most_numbers, layout.numeric_columns.back() + 1);
  }
}

}  // namespace

TableLayout find_layout(const Lines& start) {
  const Shape shape = find_shape(start);
  if (shape.cells > limits::record_columns) {
    throw InputError(
        start.file(),
        fmt::format(
            "the table has more than the limit of {} columns. Put each sample in a row of its own.",
            limits::record_columns));
  }
  TableLayout layout{start, shape.separator};
  const std::vector<Lines> above = find_body(layout, shape);
  bool has_plain_headings = false;
  for (std::size_t i = 0; i < std::min(above.size(), most_heading_rows); ++i) {
    Lines lines = above[above.size() - 1 - i];
    lines.advance();
    if (is_comment(lines.line()) && has_plain_headings) continue;
    std::vector<std::string> row = headings_in(lines.line(), shape);
    if (row.empty()) continue;
    has_plain_headings = has_plain_headings || !is_comment(lines.line());
    layout.headings.push_back(std::move(row));
    layout.heading_lines.push_back(lines.number());
  }
  if (!above.empty()) judge_last_text(above.back(), shape, layout);
  find_columns(shape, layout);
  return layout;
}

}  // namespace stiction::records
