// Linear least squares.
#include "host/stats/least_squares.hpp"

#include <cmath>

#include "support/checks.hpp"

namespace stiction::test {
namespace {

using stats::Column;

TEST(LeastSquares, FitsNearlyDependentColumns) {
  Column ones;
  Column first;
  Column second;
  Column target;
  for (int i = 0; i < 200; ++i) {
    const double x = 10 + i / 100.0;
    ones.push_back(1);
    first.push_back(x);
    second.push_back(x * x);
    target.push_back(300 - 40 * x + 1.5 * x * x);
  }
  const stats::LeastSquares solver({&ones, &first, &second});
  const std::vector<double> weights = solver.coefficients(target);
  EXPECT_NEAR(weights[0], 300, 1e-3);
  EXPECT_NEAR(weights[1], -40, 1e-4);
  EXPECT_NEAR(weights[2], 1.5, 1e-5);
  EXPECT_GE(solver.unexplained(target), 0);
  EXPECT_LT(solver.unexplained(target), 1e-9 * stats::dot(target, target));
}

TEST(LeastSquares, SharesACoefficientAmongEqualColumnsAndIgnoresZeros) {
  const Column x{1, 2, 3, 4};
  const Column zeros(4);
  const std::vector<double> weights =
      stats::LeastSquares({&x, &zeros, &x}).coefficients({3, 6, 9, 12});
  EXPECT_NEAR(weights[0], 1.5, 1e-6);
  EXPECT_EQ(weights[1], 0);
  EXPECT_NEAR(weights[2], 1.5, 1e-6);
}

TEST(LeastSquares, MeasuresWhatTheColumnsLeave) {
  const Column ones{2, 2, 2, 2};
  const Column x{1, 2, 3, 6};
  EXPECT_NEAR(stats::LeastSquares({&ones}).unexplained(x), 14, 1e-9);
  EXPECT_NEAR(stats::LeastSquares({&ones, &x}).unexplained(1), 14, 1e-9);
}

}  // namespace
}  // namespace stiction::test
