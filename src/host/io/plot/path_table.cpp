#include "host/io/plot/path_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <sstream>

#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::io::plotting {
namespace {

constexpr std::size_t most_columns = 3 + limits::states + limits::observables;

// Takes one row of RFC 4180 from the front of `text`. It stops early in a row that is too wide.
std::vector<std::string> take_row(std::string_view& text) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (char last = 0; !text.empty() && cells.size() <= most_columns;) {
    const char byte = text.front();
    text.remove_prefix(1);
    if (byte == '"') {
      if (!is_quoted && last == '"') cells.back() += byte;
      is_quoted = !is_quoted;
    } else if (!is_quoted && (byte == '\n' || byte == '\r')) {
      if (byte == '\r' && text.starts_with('\n')) text.remove_prefix(1);
      break;
    } else if (!is_quoted && byte == ',') {
      cells.emplace_back();
    } else {
      cells.back() += byte;
    }
    last = byte;
  }
  return cells;
}

double read_cell(const std::string& cell, const std::filesystem::path& file, std::size_t line) {
  double value = std::nan("");
  const char* end = cell.data() + cell.size();
  if (const auto read = std::from_chars(cell.data(), end, value);
      !cell.empty() && (read.ptr != end || read.ec != std::errc())) {
    throw InputError(fmt::format("{}: line {}: {} is not a number. Write it as in 1.5e-3.",
                                 file.string(), line, quote(cell)));
  }
  return value;
}

}  // namespace

PathTable read_csv_paths(const std::filesystem::path& file) {
  const std::string bytes = read_file(file, limits::file_bytes);
  std::string_view text = bytes;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  PathTable table{take_row(text), 2};
  const std::vector<std::string> first{"point", "path", "t"};
  if (table.columns.size() <= first.size() ||
      !std::equal(first.begin(), first.end(), table.columns.begin())) {
    throw InputError(fmt::format(
        "{}: these are not saved paths, whose first line begins with point,path,t and has commas "
        "between its names. To plot a result, save it as .json.",
        file.string()));
  }
  for (std::size_t line = 2, row = 0; !text.empty(); ++line) {
    const std::vector<std::string> cells = take_row(text);
    if (std::all_of(cells.begin(), cells.end(), [](const auto& cell) { return cell.empty(); })) {
      continue;
    }
    if (cells.size() != table.columns.size()) {
      throw InputError(
          fmt::format("{}: line {} has {} cells, and the header {}. Save the paths again.",
                      file.string(), line, cells.size(), table.columns.size()));
    }
    for (const std::string& cell : cells) table.values.push_back(read_cell(cell, file, line));
    const double point = table.at(row, 0);
    if (!(point >= 0 && point < static_cast<double>(limits::sweep_points) &&
          table.at(row, 1) >= 0)) {
      throw InputError(fmt::format(
          "{}: line {}: point and path count from 0. Save the paths again.", file.string(), line));
    }
    if (row == 0 || point != table.at(row - 1, 0) || table.at(row, 1) != table.at(row - 1, 1)) {
      table.paths.push_back({static_cast<std::size_t>(point), row, 0});
    }
    ++table.paths.back().rows;
    ++row;
  }
  if (table.paths.empty()) {
    throw InputError(file.string() + ": there is a header, but no path. Save the paths again.");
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
    throw InputError(
        fmt::format("{}: these are not whole saved paths, which are float64 of shape (point, path, "
                    "time, column). Save them again with --save-paths.",
                    file.string()));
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

}  // namespace stiction::io::plotting
