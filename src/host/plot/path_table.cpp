#include "host/plot/path_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <sstream>

#include "host/records/lines.hpp"
#include "host/records/numbers.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::plotting {
namespace {

using namespace records;

constexpr std::size_t most_columns = 3 + limits::states + limits::observables;

constexpr std::size_t most_title_lines = 32;

// A name in quotes may hold a line break, which takes the header on to the next line.
std::string_view whole_header(Lines& lines) {
  const char* first = lines.line().data();
  const auto quotes = [&] { return std::count(lines.line().begin(), lines.line().end(), '"'); };
  for (auto seen = quotes(); seen % 2 != 0 && lines.advance();) seen += quotes();
  return {first, lines.line().data() + lines.line().size()};
}

// Moves on to the header, and gives its names and its separator. It has none in another table.
std::pair<std::vector<std::string>, char> read_header(Lines& lines) {
  Cells cells;
  while (lines.advance() && lines.number() <= most_title_lines) {
    for (const char separator : {',', ';', '\t'}) {
      split_whole(lines.line(), separator, 3, cells);
      if (cells.size() <= 3 || lowercase(cells[0]) != "point" || lowercase(cells[1]) != "path" ||
          lowercase(cells[2]) != "t") {
        continue;
      }
      split_whole(whole_header(lines), separator, most_columns, cells);
      std::vector<std::string> names{"point", "path", "t"};
      for (const std::string_view cell : std::span(cells).subspan(3)) {
        names.push_back(replaced(std::string(cell), "\"\"", "\""));
      }
      return {names, separator};
    }
  }
  return {};
}

double read_cell(std::string_view cell, const Lines& lines) {
  if (const std::optional<double> value = parse_number(cell)) return *value;
  if (cell.empty() || marks_missing_value(cell)) return std::nan("");
  throw InputError(lines.place(), quote(cell) + " is not a number. Write it as in 1.5e-3.");
}

}  // namespace

std::optional<PathTable> parse_csv_paths(std::string_view bytes, const std::string& name) {
  Lines lines(bytes, name);
  const auto [columns, separator] = read_header(lines);
  if (columns.empty()) return std::nullopt;
  PathTable table{columns, 2};
  Cells cells;
  for (std::size_t row = 0; lines.advance();) {
    if (is_blank(lines.line()) || is_comment(lines.line())) continue;
    split_whole(lines.line(), separator, most_columns, cells);
    if (cells.size() != columns.size()) {
      throw InputError(lines.place(),
                       fmt::format("there are {} cells, and the header has {}. Save the paths "
                                   "again, with semicolons if the numbers have decimal commas.",
                                   cells.size(), columns.size()));
    }
    for (const std::string_view cell : cells) table.values.push_back(read_cell(cell, lines));
    const double point = table.at(row, 0);
    if (!(point >= 0 && point < static_cast<double>(limits::sweep_points) &&
          table.at(row, 1) >= 0)) {
      throw InputError(lines.place(), "point and path count from 0. Save the paths again.");
    }
    if (row == 0 || point != table.at(row - 1, 0) || table.at(row, 1) != table.at(row - 1, 1)) {
      table.paths.push_back({static_cast<std::size_t>(point), row, 0});
    }
    ++table.paths.back().rows;
    ++row;
  }
  if (table.paths.empty()) {
    throw InputError(lines.file(), "there is a header, but no path. Save the paths again.");
  }
  return table;
}

PathTable read_npy_paths(const std::filesystem::path& file) {
  const std::string bytes = read_file(file, limits::file_bytes);
  const std::string header = bytes.substr(0, std::min<std::size_t>(bytes.find('\n', 10), 4096));
  const std::string layout = fmt::format("'descr': '{}f8', 'fortran_order': False, 'shape': (",
                                         std::endian::native == std::endian::little ? '<' : '>');
  const std::size_t found = header.find(layout);
  std::istringstream stream(found == std::string::npos ? "" : header.substr(found + layout.size()));
  std::array<std::size_t, 4> shape{};
  char after = 0;
  double size = sizeof(double);
  for (std::size_t& length : shape) {
    stream >> length >> after;
    size *= static_cast<double>(length);
  }
  const auto [points, paths, times, columns] = shape;
  if (!header.starts_with("\x93NUMPY") || !stream || after != ')' || size == 0 || columns < 2 ||
      columns > most_columns ||
      size + static_cast<double>(header.size() + 1) != static_cast<double>(bytes.size())) {
    throw InputError({.file = file.string()},
                     "these are not whole saved paths, which are float64 of shape (point, path, "
                     "time, column). Save them again with `save_paths`.");
  }
  PathTable table{{"t"}};
  for (std::size_t column = 2; column <= columns; ++column) {
    table.columns.push_back(fmt::format("column {}", column));
  }
  table.values.resize(points * paths * times * columns);
  std::memcpy(table.values.data(), bytes.data() + header.size() + 1,
              static_cast<std::size_t>(size));
  for (std::size_t i = 0; i < points * paths; ++i) {
    table.paths.push_back({i / paths, i * times, times});
  }
  return table;
}

}  // namespace stiction::plotting
