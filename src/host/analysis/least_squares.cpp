#include "host/analysis/least_squares.hpp"

#include <Eigen/Cholesky>
#include <array>
#include <cmath>
#include <utility>

namespace stiction::analysis {

double dot(const Column& a, const Column& b) {
  // Four sums, in a fixed order, so that no addition waits for the last.
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + 4 <= a.size(); i += 4) {
    sums[0] += a[i] * b[i];
    sums[1] += a[i + 1] * b[i + 1];
    sums[2] += a[i + 2] * b[i + 2];
    sums[3] += a[i + 3] * b[i + 3];
  }
  for (; i < a.size(); ++i) sums[0] += a[i] * b[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

LeastSquares::LeastSquares(std::vector<const Column*> columns) : columns_(std::move(columns)) {
  constexpr double ridge = 1e-12;
  const std::size_t size = columns_.size();
  factor_.resize(size * size);
  for (std::size_t i = 0; i < size; ++i) {
    const double square = dot(*columns_[i], *columns_[i]);
    scales_.push_back(square > 1e-200 ? 1 / std::sqrt(square) : 0);
    factor_[i * size + i] = 1 + ridge;
    for (std::size_t j = 0; j < i; ++j) {
      factor_[j * size + i] = dot(*columns_[i], *columns_[j]) * scales_[i] * scales_[j];
    }
  }
  const auto n = static_cast<Eigen::Index>(size);
  Eigen::Map<Eigen::MatrixXd> matrix(factor_.data(), n, n);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> in_place(matrix);
}

std::vector<double> LeastSquares::products(const Column& other) const {
  std::vector<double> all;
  for (const Column* column : columns_) all.push_back(dot(*column, other));
  return all;
}

std::vector<double> LeastSquares::solve(std::vector<double> right_side) const {
  const auto n = static_cast<Eigen::Index>(columns_.size());
  const auto factor = Eigen::MatrixXd::Map(factor_.data(), n, n);
  const auto scales = Eigen::ArrayXd::Map(scales_.data(), n);
  auto solution = Eigen::VectorXd::Map(right_side.data(), n);
  solution.array() *= scales;
  factor.triangularView<Eigen::Lower>().solveInPlace(solution);
  factor.transpose().triangularView<Eigen::Upper>().solveInPlace(solution);
  solution.array() *= scales;
  return right_side;
}

std::vector<double> LeastSquares::coefficients(const Column& target) const {
  return solve(products(target));
}

Column LeastSquares::residual(Column target, const std::vector<double>& weights) const {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const Column& column = *columns_[j];
    const double weight = weights[j];
    for (std::size_t i = 0; i < target.size(); ++i) target[i] -= weight * column[i];
  }
  return target;
}

double LeastSquares::unexplained(const Column& other) const {
  const std::vector<double> shared = products(other);
  return dot(other, other) - dot(shared, solve(shared));
}

double LeastSquares::unexplained(std::size_t column) const {
  std::vector<double> unit(columns_.size());
  unit[column] = 1;
  return scales_[column] == 0 ? 0 : 1 / solve(unit)[column];
}

}  // namespace stiction::analysis
