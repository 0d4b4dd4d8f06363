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
  const Eigen::MatrixXd rigidity = numbers(stiffness);
  using Solver = Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::MatrixXd>;
  constexpr int wanted = Eigen::EigenvaluesOnly | Eigen::Ax_lBx;
  Eigen::VectorXd found = Solver(rigidity, inertia, wanted).eigenvalues();
  double scale = std::abs(found[n - 1]);
  // Tiny masses, as on rotations, raise the highest mode so far that its rounding hides the lowest.
  // Those are the highest of the inverse problem, shifted so that a free mode has one too.
  const double shift = rigidity.trace() / inertia.trace();
  const Eigen::MatrixXd shifted = rigidity + shift * inertia;
  if (shift > 0 && shifted.llt().info() == Eigen::Success) {
    const Eigen::VectorXd inverse = Solver(inertia, shifted, wanted).eigenvalues();
    const double middle = std::sqrt(shift * scale);
    for (Eigen::Index k = 0; k < n && inverse[n - 1 - k] * (middle + shift) > 1; ++k)
      found[k] = 1 / inverse[n - 1 - k] - shift;
    scale = shift;
  }
  for (Eigen::Index k = 0; k < n; ++k)
    squares[static_cast<std::size_t>(k)] = std::abs(found[k]) <= 1e-14 * scale ? 0 : found[k];
  return squares;
}

}  // namespace stiction::schemes
