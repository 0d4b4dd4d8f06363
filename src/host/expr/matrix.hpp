// Vectors and matrices of expressions. A constant zero is an entry that is absent, and costs
// nothing.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <vector>

#include "host/expr/graph.hpp"

namespace stiction::expr {

using Vector = std::vector<Expr>;

struct SparseEntry {
  std::size_t index;
  Expr value;
};

using SparseVector = std::vector<SparseEntry>;

class Matrix {
 public:
  Matrix() = default;
  explicit Matrix(const Vector& diagonal);
  Matrix(std::size_t size, Expr zero) : rows_(size), zero_(zero) {}

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] const std::map<std::size_t, Expr>& row(std::size_t index) const {
    return rows_[index];
  }
  [[nodiscard]] Expr at(std::size_t row, std::size_t column) const;
  [[nodiscard]] Expr zero() const { return zero_; }
  [[nodiscard]] Dependence dependence() const;
  [[nodiscard]] Vector entries() const;

  // The largest distance of an entry from the diagonal, and the entries as kernel::Banded lays them
  // out.
  [[nodiscard]] std::size_t band() const;
  [[nodiscard]] Vector band_rows(std::size_t reach) const;

  void add(std::size_t row, std::size_t column, Expr value);
  void add(Expr weight, const Matrix& other);
  [[nodiscard]] Vector operator*(const Vector& vector) const;

  // Holds if it equals its transpose but for `rounding`.
  [[nodiscard]] Expr is_symmetric(double rounding) const;

 private:
  std::vector<std::map<std::size_t, Expr>> rows_;
  Expr zero_;
};

// L D L^T of a symmetric matrix, from its upper triangle. A pivot within rounding of zero is zero,
// so a singular matrix has a factor too. A `rounding` of 0 takes the matrix to be definite.
class Factor {
 public:
  Factor() = default;
  Factor(const Matrix& matrix, double rounding);

  [[nodiscard]] Expr is_definite() const { return is_definite_; }
  [[nodiscard]] Expr is_semidefinite() const { return is_semidefinite_; }
  [[nodiscard]] Expr least_pivot() const { return least_pivot_; }

  [[nodiscard]] Vector solve(Vector right) const;

  // The columns of L sqrt(D), without those that are always zero.
  [[nodiscard]] std::vector<SparseVector> root_columns() const;

 private:
  Vector pivots_;
  std::vector<SparseVector> below_;  // L's columns, under the diagonal
  Expr is_definite_;
  Expr is_semidefinite_;
  Expr least_pivot_;
};

Vector dense(const SparseVector& entries, std::size_t size, Expr zero);
SparseVector sparse(const Vector& values);

// The sum of each column times its `weight`.
Vector combination(const std::vector<SparseVector>& columns, std::size_t size, Expr zero,
                   const std::function<Expr(std::size_t)>& weight);

// `values` with the first states replaced by `point`.
Vector at_point(const Vector& values, const Vector& point);

Expr length(const Vector& vector);

// Of one value for each variable. An infinite slope, as of a root at 0, would hold an iteration
// still, and is left out.
Matrix finite_jacobian(const Vector& drift);

}  // namespace stiction::expr
