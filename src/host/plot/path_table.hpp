// Reading saved paths back.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stiction::plotting {

struct PathTable {
  struct Path {
    std::size_t point;
    std::size_t first_row;
    std::size_t rows;
  };

  std::vector<std::string> columns = {};  // an .npy names none, so all but "t" get their number
  std::size_t time = 0;                   // the column of t; the variables follow it
  std::vector<double> values = {};        // row by row
  std::vector<Path> paths = {};           // at least one

  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return values[row * columns.size() + column];
  }
};

// These throw InputError. The first gives nothing for a table that is not of saved paths.
std::optional<PathTable> parse_csv_paths(std::string_view bytes, const std::string& name);
PathTable read_npy_paths(const std::filesystem::path& file);

}  // namespace stiction::plotting
