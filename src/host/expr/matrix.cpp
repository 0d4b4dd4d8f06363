#include "host/expr/matrix.hpp"

#include <algorithm>

#include "host/expr/derivative.hpp"

namespace stiction::expr {
namespace {

// Nothing, unless it is large and all its entries are constants. Eliminating in the graph would
// leave a node for every intermediate value.
std::vector<double> as_many_numbers(const Matrix& matrix) {
  constexpr std::size_t many = 1'000;
  const Vector entries = matrix.entries();
  if (entries.size() < many || !std::ranges::all_of(entries, &Expr::is_constant)) return {};
  std::vector<double> numbers(matrix.size() * matrix.size());
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    for (const auto& [j, value] : matrix.row(i)) numbers[i * matrix.size() + j] = value.value();
  }
  return numbers;
}

}  // namespace

Matrix::Matrix(const Vector& diagonal) : Matrix(diagonal.size(), diagonal[0].graph().constant(0)) {
  for (std::size_t i = 0; i < diagonal.size(); ++i) add(i, i, diagonal[i]);
}

Expr Matrix::at(std::size_t row, std::size_t column) const {
  const auto found = rows_[row].find(column);
  return found == rows_[row].end() ? zero_ : found->second;
}

Vector Matrix::entries() const {
  Vector all;
  for (const auto& row : rows_) {
    for (const auto& entry : row) all.push_back(entry.second);
  }
  return all;
}

std::size_t Matrix::band() const {
  std::size_t widest = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    for (const auto& entry : rows_[i]) {
      widest = std::max(widest, std::max(i, entry.first) - std::min(i, entry.first));
    }
  }
  return widest;
}

Vector Matrix::band_rows(std::size_t reach) const {
  Vector all;
  for (std::size_t i = 0; i < size(); ++i) {
    for (std::size_t k = 0; k < std::min(2 * reach + 1, size()); ++k) {
      all.push_back(at(i, i - std::min(i, reach) + k));
    }
  }
  return all;
}

Dependence Matrix::dependence() const {
  Dependence kinds = 0;
  for (const Expr entry : entries()) kinds |= entry.dependence();
  return kinds;
}

void Matrix::add(std::size_t row, std::size_t column, Expr value) {
  const Expr sum = plus(at(row, column), value);
  if (sum.is(0) || (sum.op() == Op::Subtract && sum.operand(0).same_as(sum.operand(1)))) {
    rows_[row].erase(column);
  } else {
    rows_[row][column] = sum;
  }
}

void Matrix::add(Expr weight, const Matrix& other) {
  for (std::size_t i = 0; i < other.size(); ++i) {
    for (const auto& [j, value] : other.row(i)) add(i, j, times(weight, value));
  }
}

Vector Matrix::operator*(const Vector& vector) const {
  Vector product(size(), zero_);
  for (std::size_t i = 0; i < size(); ++i) {
    for (const auto& [j, value] : rows_[i]) {
      product[i] = plus(product[i], times(value, vector[j]));
    }
  }
  return product;
}

Expr Matrix::is_symmetric(double rounding) const {
  Expr all = zero_.graph().constant(1);
  for (std::size_t i = 0; i < size(); ++i) {
    for (const auto& [j, value] : rows_[i]) {
      if (!value.same_as(at(j, i))) {
        all = both(all, call(Op::Abs, value - at(j, i)) <= rounding * call(Op::Abs, value));
      }
    }
  }
  return all;
}

Factor::Factor(const Matrix& matrix, double rounding)
    : is_definite_(matrix.zero().graph().constant(1)), is_semidefinite_(is_definite_) {
  const Expr zero = matrix.zero();
  const std::size_t n = matrix.size();
  std::vector<double> numbers = as_many_numbers(matrix);
  Matrix rest = numbers.empty() ? matrix : Matrix(n, zero);
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t j = k; j < n && !numbers.empty(); ++j)
      rest.add(k, j, zero.graph().constant(numbers[k * n + j]));
    const Expr pivot = rest.at(k, k);
    const Expr noise = pivot.same_as(matrix.at(k, k)) ? zero : rounding * matrix.at(k, k);
    const Expr is_positive = rounding == 0 ? zero.graph().constant(1) : pivot > noise;
    is_definite_ = both(is_definite_, both(is_positive, is_finite(pivot)));
    is_semidefinite_ = both(is_semidefinite_, both(pivot >= -noise, is_finite(pivot)));
    least_pivot_ = k == 0 ? pivot : call(Op::Min, least_pivot_, pivot);
    pivots_.push_back(noise.is(0) ? pivot : choose(is_positive, pivot, zero));

    SparseVector column;
    for (auto entry = rest.row(k).upper_bound(k); entry != rest.row(k).end(); ++entry) {
      const auto [i, value] = *entry;
      // Beside a zero pivot, a semidefinite matrix has only zeros.
      is_semidefinite_ =
          both(is_semidefinite_,
               either(is_positive, value * value <= rounding * matrix.at(k, k) * matrix.at(i, i)));
      // Equal entries cancel whatever their value, so a matrix like [[c, c], [c, c]] shows its
      // rank.
      const Expr ratio = value.same_as(pivot) ? zero.graph().constant(1)
                                              : choose(is_positive, value / pivot, zero);
      for (auto other = entry; other != rest.row(k).end(); ++other) {
        if (numbers.empty()) {
          rest.add(i, other->first, -times(ratio, other->second));
        } else {
          numbers[i * n + other->first] -= ratio.value() * other->second.value();
        }
      }
      if (!ratio.is(0)) column.push_back({i, ratio});
    }
    below_.push_back(std::move(column));
  }
}

Vector Factor::solve(Vector right) const {
  for (std::size_t k = 0; k < right.size(); ++k) {
    for (const auto& [i, ratio] : below_[k]) {
      right[i] = minus(right[i], times(ratio, right[k]));
    }
  }
  for (std::size_t k = right.size(); k-- > 0;) {
    right[k] = over(right[k], pivots_[k]);
    for (const auto& [i, ratio] : below_[k]) {
      right[k] = minus(right[k], times(ratio, right[i]));
    }
  }
  return right;
}

std::vector<SparseVector> Factor::root_columns() const {
  std::vector<SparseVector> columns;
  for (std::size_t k = 0; k < pivots_.size(); ++k) {
    if (pivots_[k].is(0)) continue;
    const Expr root = call(Op::Sqrt, pivots_[k]);
    SparseVector& column = columns.emplace_back(SparseVector{{k, root}});
    for (const auto& [i, ratio] : below_[k]) column.push_back({i, ratio * root});
  }
  return columns;
}

Vector dense(const SparseVector& entries, std::size_t size, Expr zero) {
  Vector values(size, zero);
  for (const auto& [index, value] : entries) values[index] = value;
  return values;
}

SparseVector sparse(const Vector& values) {
  SparseVector entries;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!values[i].is(0)) entries.push_back({i, values[i]});
  }
  return entries;
}

Vector combination(const std::vector<SparseVector>& columns, std::size_t size, Expr zero,
                   const std::function<Expr(std::size_t)>& weight) {
  Vector sums(size, zero);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (const auto& [i, value] : columns[j]) sums[i] = plus(sums[i], value * weight(j));
  }
  return sums;
}

Vector at_point(const Vector& values, const Vector& point) {
  return substitute(values, [&](Expr node) -> std::optional<Expr> {
    if (!node.depends_on(on::state)) return node;
    const auto index = static_cast<std::size_t>(node.index());
    return node.op() == Op::State && index < point.size() ? std::optional(point[index])
                                                          : std::nullopt;
  });
}

Expr length(const Vector& vector) { return call(Op::Sqrt, dot(vector, vector)); }

Matrix finite_jacobian(const Vector& drift) {
  Graph& graph = drift[0].graph();
  Matrix jacobian(drift.size(), graph.constant(0));
  for (std::size_t i = 0; i < drift.size(); ++i) {
    Vector variables;
    for (const int state : leaves({&drift[i], 1}, Op::State)) {
      variables.push_back(graph.leaf(Op::State, state));
    }
    const Vector partials = gradient(drift[i], variables);
    for (std::size_t k = 0; k < variables.size(); ++k) {
      const Expr entry = partials[k];
      jacobian.add(
          i, static_cast<std::size_t>(variables[k].index()),
          entry.depends_on(on::state) ? choose(is_finite(entry), entry, jacobian.zero()) : entry);
    }
  }
  return jacobian;
}

}  // namespace stiction::expr
