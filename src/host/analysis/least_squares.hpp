// Linear least squares for a few long columns.
#pragma once

#include <cstddef>
#include <vector>

namespace stiction::analysis {

using Column = std::vector<double>;

double dot(const Column& a, const Column& b);

// By the normal equations, with each column scaled to unit length. A slight ridge shares the
// coefficient among columns that depend on each other, and gives 0 to a column of zeros.
class LeastSquares {
 public:
  // The columns must outlive this.
  explicit LeastSquares(std::vector<const Column*> columns);

  [[nodiscard]] std::vector<double> coefficients(const Column& target) const;
  [[nodiscard]] Column residual(Column target, const std::vector<double>& weights) const;

  // The squared length of the part of `other` that the columns cannot reproduce.
  [[nodiscard]] double unexplained(const Column& other) const;

  // The same for one of the columns, against the rest.
  [[nodiscard]] double unexplained(std::size_t column) const;

 private:
  [[nodiscard]] std::vector<double> products(const Column& other) const;
  [[nodiscard]] std::vector<double> solve(std::vector<double> right_side) const;

  std::vector<const Column*> columns_;
  std::vector<double> scales_;
  std::vector<double> factor_;  // Cholesky's, of the scaled products
};

}  // namespace stiction::analysis
