#include "host/records/matrix.hpp"

#include <fmt/core.h>

#include <cmath>

#include "host/records/rows.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

void even_out(SquareMatrix& matrix) {
  constexpr double rounding = 1e-5;
  const std::size_t n = matrix.size;
  std::vector<double> even = matrix.entries;
  const auto at = [&](std::size_t i, std::size_t j) { return matrix.entries[i * n + j]; };
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double size = std::sqrt(std::abs(at(i, i))) * std::sqrt(std::abs(at(j, j)));
      if (!(std::abs(at(i, j) - at(j, i)) <= rounding * size)) return;
      even[i * n + j] = even[j * n + i] = at(i, j) / 2 + at(j, i) / 2;
    }
  }
  matrix.entries = std::move(even);
}

}  // namespace

SquareMatrix parse_matrix(std::string_view bytes, const std::string& name) {
  const Lines start(bytes, name);
  NumberRows::All all = NumberRows(start, NumberRows::Shape::Square).read();
  if (all.values.empty() || all.values.size() != all.width * all.width) {
    throw InputError(start.file(),
                     fmt::format("the file has {}, {} in its first row, so it is no square matrix. "
                                 "Give every row in full, with no headings or row numbers.",
                                 counted(all.values.size(), "number"), all.width));
  }
  SquareMatrix matrix{all.width, std::move(all.values)};
  even_out(matrix);
  return matrix;
}

}  // namespace stiction::records
