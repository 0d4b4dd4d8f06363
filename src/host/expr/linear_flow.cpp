#include "host/expr/linear_flow.hpp"

namespace stiction::expr {
namespace {

constexpr int doublings = 12;
constexpr int series_terms = 8;

Matrix operator+(Matrix a, const Matrix& b) {
  for (std::size_t i = 0; i < b.size(); ++i) {
    for (const auto& [j, value] : b.row(i)) a.add(i, j, value);
  }
  return a;
}

Matrix operator*(Expr factor, const Matrix& a) {
  Matrix scaled(a.size(), a.zero());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (const auto& [j, value] : a.row(i)) scaled.add(i, j, factor * value);
  }
  return scaled;
}

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix sum(a.size(), a.zero());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (const auto& [k, left] : a.row(i)) {
      for (const auto& [j, right] : b.row(k)) sum.add(i, j, left * right);
    }
  }
  return sum;
}

Matrix transposed(const Matrix& a) {
  Matrix flipped(a.size(), a.zero());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (const auto& [j, value] : a.row(i)) flipped.add(j, i, value);
  }
  return flipped;
}

}  // namespace

LinearFlow linear_flow(const Matrix& rates, const Matrix& intensity, Expr step) {
  const Expr part = (1.0 / (1 << doublings)) * step;
  LinearFlow term{part * rates, part * intensity};
  LinearFlow flow = term;
  for (int k = 2; k <= series_terms; ++k) {
    const Matrix scaled = ((1.0 / k) * part) * rates;
    const Matrix moved = product(scaled, term.covariance);
    term = {product(scaled, term.change), moved + transposed(moved)};
    flow = {flow.change + term.change, flow.covariance + term.covariance};
  }
  for (int k = 0; k < doublings; ++k) {
    const auto& [change, covariance] = flow;
    const Matrix moved = covariance + product(change, covariance);
    flow = {(change + change) + product(change, change),
            covariance + (moved + product(moved, transposed(change)))};
  }
  return flow;
}

}  // namespace stiction::expr
