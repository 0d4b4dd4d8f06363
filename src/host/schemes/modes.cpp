#include "host/schemes/modes.hpp"

// The modes reach the results, so their rounding must not depend on the vector unit or the cache
// sizes.
#define EIGEN_DONT_VECTORIZE
#define EIGEN_NO_CPUID
#include <Eigen/Eigenvalues>
#include <limits>

#include "host/expr/evaluate.hpp"

namespace stiction::schemes {

Modes find_modes(const std::vector<double>& mass, const std::vector<double>& damping,
                 std::size_t size) {
  const auto n = static_cast<Eigen::Index>(size);
  const Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::MatrixXd::Map(damping.data(), n, n), Eigen::MatrixXd::Map(mass.data(), n, n));
  Modes modes;
  for (Eigen::Index k = 0; k < n; ++k) {
    const double* shape = solver.eigenvectors().col(k).data();
    modes.push_back({solver.eigenvalues()[k], {shape, shape + n}});
  }
  return modes;
}

std::vector<double> squared_frequencies(const model::Model& model, const expr::Matrix& mass,
                                        const expr::Matrix& stiffness) {
  const auto n = static_cast<Eigen::Index>(mass.size());
  const auto numbers = [&](const expr::Matrix& matrix) {
    expr::Program program(matrix.entries());
    const double* next =
        program({.parameters = model.parameter_values(), .draws = model.median_draws()}).data();
    Eigen::MatrixXd all = Eigen::MatrixXd::Zero(n, n);
    for (Eigen::Index i = 0; i < n; ++i) {
      for (const auto& entry : matrix.row(static_cast<std::size_t>(i)))
        all(i, static_cast<Eigen::Index>(entry.first)) = *next++;
    }
    return all;
  };
  const Eigen::MatrixXd inertia = numbers(mass);
  std::vector<double> squares(mass.size(), std::numeric_limits<double>::quiet_NaN());
  if (inertia.llt().info() != Eigen::Success) return squares;
  const Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      numbers(stiffness), inertia, Eigen::EigenvaluesOnly | Eigen::Ax_lBx);
  const double rounding = 1e-13 * std::abs(solver.eigenvalues()[n - 1]);
  for (Eigen::Index k = 0; k < n; ++k) {
    const double square = solver.eigenvalues()[k];
    squares[static_cast<std::size_t>(k)] = std::abs(square) <= rounding ? 0 : square;
  }
  return squares;
}

}  // namespace stiction::schemes
