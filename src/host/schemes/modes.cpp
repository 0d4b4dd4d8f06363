#include "host/schemes/modes.hpp"

// The modes reach the results, so their rounding must not depend on the vector unit or the cache
// sizes.
#define EIGEN_DONT_VECTORIZE
#define EIGEN_NO_CPUID
#include <Eigen/Eigenvalues>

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

}  // namespace stiction::schemes
