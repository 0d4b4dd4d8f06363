#include "host/stats/least_squares.hpp"

#include <Eigen/QR>
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace stiction::stats {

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

// Of the scaled columns above a multiple of the identity, so R is never singular.
struct LeastSquares::Factors {
  Eigen::HouseholderQR<Eigen::MatrixXd> qr;
  Eigen::VectorXd scales;

  // Q' times the column. Its first entries lie in the span of the columns, and the rest across it.
  [[nodiscard]] Eigen::VectorXd rotated(const Column& column) const {
    Eigen::VectorXd padded = Eigen::VectorXd::Zero(qr.rows());
    std::copy(column.begin(), column.end(), padded.data());
    for (Eigen::Index k = 0; k < qr.cols(); ++k) {
      const Eigen::Index rows = qr.rows() - k;
      double workspace = 0;
      padded.tail(rows).applyHouseholderOnTheLeft(qr.matrixQR().col(k).tail(rows - 1),
                                                  qr.hCoeffs()[k], &workspace);
    }
    return padded;
  }

  // R is its upper triangle.
  [[nodiscard]] auto upper() const { return qr.matrixQR().topRows(qr.cols()); }
};

LeastSquares::LeastSquares(std::vector<const Column*> columns) : columns_(std::move(columns)) {
  constexpr double root_of_ridge = 1e-6;
  const auto size = static_cast<Eigen::Index>(columns_.size());
  const auto rows = static_cast<Eigen::Index>(columns_.front()->size());
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(rows + size, size);
  Eigen::VectorXd scales(size);
  for (Eigen::Index j = 0; j < size; ++j) {
    const Column& column = *columns_[static_cast<std::size_t>(j)];
    const double square = dot(column, column);
    scales[j] = square > 1e-200 ? 1 / std::sqrt(square) : 0;
    matrix.col(j).head(rows) = scales[j] * Eigen::VectorXd::Map(column.data(), rows);
    matrix(rows + j, j) = root_of_ridge;
  }
  factors_ = std::make_shared<const Factors>(Factors{matrix.householderQr(), std::move(scales)});
}

std::vector<double> LeastSquares::coefficients(const Column& target) const {
  Eigen::VectorXd weights = factors_->rotated(target).head(factors_->qr.cols());
  factors_->upper().triangularView<Eigen::Upper>().solveInPlace(weights);
  weights.array() *= factors_->scales.array();
  return {weights.data(), weights.data() + weights.size()};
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
  return factors_->rotated(other).tail(factors_->qr.rows() - factors_->qr.cols()).squaredNorm();
}

// One over its diagonal entry in the inverse of R'R.
double LeastSquares::unexplained(std::size_t column) const {
  const auto index = static_cast<Eigen::Index>(column);
  const double scale = factors_->scales[index];
  Eigen::VectorXd row = Eigen::VectorXd::Unit(factors_->qr.cols(), index);
  factors_->upper().transpose().triangularView<Eigen::Lower>().solveInPlace(row);
  return scale == 0 ? 0 : 1 / (scale * scale * row.squaredNorm());
}

}  // namespace stiction::stats
