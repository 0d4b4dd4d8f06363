// Vectors and matrices of expressions. A constant zero is an entry that is absent, and costs
// nothing.
#pragma once

#include <functional>

#include "host/model/scope.hpp"

namespace stiction::model {

using Vector = std::vector<Expr>;
using SparseVector = std::vector<Equations::Entry>;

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
  [[nodiscard]] expr::Dependence dependence() const;
  [[nodiscard]] Vector entries() const;

  // The largest distance of an entry from the diagonal, and the entries as kernel::Banded lays them
  // out.
  [[nodiscard]] std::size_t band() const;
  [[nodiscard]] Vector band_rows() const;

  void add(std::size_t row, std::size_t column, Expr value);
  [[nodiscard]] Vector operator*(const Vector& vector) const;

  // Holds if it equals its transpose but for `rounding`.
  [[nodiscard]] Expr is_symmetric(double rounding) const;

 private:
  std::vector<std::map<std::size_t, Expr>> rows_;
  Expr zero_;
};

// One value for all, a list of `size`, or an object by name in which those left out are 0.
Vector read_per_coordinate(Scope& scope, const Field& field, const std::vector<std::string>& names,
                           Dependence allowed);

// The same for a diagonal, or else a list of rows.
Matrix read_matrix(Scope& scope, const Field& field, const std::vector<std::string>& names,
                   Dependence allowed);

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

// The same, with argument j as the weight of column j.
Vector times_arguments(const std::vector<SparseVector>& columns, std::size_t size, Expr zero);

// Of one value for each variable. An infinite slope, as of a root at 0, would hold an iteration
// still, and is left out.
Matrix finite_jacobian(const Model& model, const Vector& drift);

}  // namespace stiction::model
