// Linear least squares for a few long columns.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace stiction::stats {

using Column = std::vector<double>;

double dot(const Column& a, const Column& b);

// By Householder's QR, with each column scaled to unit length. A slight ridge shares the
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
  struct Factors;

  std::vector<const Column*> columns_;
  std::shared_ptr<const Factors> factors_;
};

}  // namespace stiction::stats
