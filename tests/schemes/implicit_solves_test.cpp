// The solves of implicit Euler: stiff, badly scaled, at the edge of a domain, and through laws.
#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <string>

#include "kernels/solvers/pivoted_band.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

template <int Size, int Band>
void expect_to_solve_without_a_diagonal() {
  using Matrix = kernel::PivotedBand<Size, Band>;
  std::mt19937_64 random(7);
  std::normal_distribution<double> normal;
  for (int trial = 0; trial < 50; ++trial) {
    double matrix[Matrix::entries] = {};
    double right[Size] = {};
    double factors[Size];
    for (int i = 0; i < Size; ++i) {
      const double scale = std::exp(10 * normal(random));
      for (int j = i < Band ? 0 : i - Band; j <= i + Band && j < Size; ++j) {
        Matrix::row(matrix, i)[j] = i == j ? 0 : scale * normal(random);
        right[i] += Matrix::row(matrix, i)[j] * (j + 1);
      }
    }
    Matrix::equilibrate(matrix, right, factors);
    Matrix::solve(matrix, right);
    for (int i = 0; i < Size; ++i) EXPECT_NEAR(right[i], i + 1, 1e-8) << Size << " " << trial;
  }
}

TEST(PivotedBand, SolvesSystemsWithNoDiagonal) {
  expect_to_solve_without_a_diagonal<2, 1>();
  expect_to_solve_without_a_diagonal<6, 2>();
  expect_to_solve_without_a_diagonal<16, 3>();
}

// Robertson's reactions, whose state at t = 40 is a standard of stiff solvers.
TEST(ImplicitEuler, FollowsStiffReactionsAtAnyStep) {
  const Result result = run_study(R"json({
    "model": {"equations": ["da = (1e4*b*c - 0.04*a)*dt", "db = (0.04*a - 1e4*b*c - 3e7*b^2)*dt", "dc = 3e7*b^2*dt"],
              "initial": {"a": 1}},
    "time": {"end": 40, "steps": 1}, "scheme": "implicit-euler", "sweep": {"steps": [1, 40, 4000]}})json");
  const std::array steps{1.0, 40.0, 4000.0};
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(observed(result, "a/mean", i), 0.7158271, 0.15 / steps.at(i));
    EXPECT_NEAR(observed(result, "b/mean", i), 9.185535e-6, 6e-6 / steps.at(i));
  }
}

constexpr const char* awkward = R"json({
  "model": {"parameters": {"u": 0, "r": 0, "s": 0, "x0": 0.5}, "initial": {"x": "x0", "y": 1},
            "equations": ["dx = (u + 1 - exp(x/0.026))*dt", "dy = (s*y^2 - r*sqrt(y))*dt"],
            "laws": [{"law": "box", "on": "y", "lower": 0}]},
  "time": {"end": 20, "steps": 400}, "scheme": "implicit-euler"})json";

// A whole step from 0 would overflow, and at u = 0 the drift ends as the rounding of 1 - 1.
TEST(ImplicitEuler, TamesAnExponential) {
  const Result result = run_study(awkward, {{"sweep", R"({"u": [0, 5, 1e6], "x0": [0, 0.5]})"}});
  const std::array drives{0.0, 5.0, 1e6};
  for (std::size_t i = 0; i < 6; ++i) {
    EXPECT_NEAR(observed(result, "x/mean", i), 0.026 * std::log(1 + drives.at(i / 2)), 1e-15) << i;
  }
}

// The slope is infinite at the wall, and the last roots are too near it to be represented.
TEST(ImplicitEuler, DrainsATankToTheEnd) {
  const Result result = run_study(awkward, {{"sweep.r", R"({"from": 0.2, "to": 5, "count": 25})"}});
  for (std::size_t i = 0; i < 25; ++i) EXPECT_NEAR(observed(result, "y/mean", i), 0, 1e-20) << i;
}

// y = 1 + 0.3 y^2 has no real root.
TEST(ImplicitEuler, FailsAPathWhoseStepHasNoSolution) {
  const Result result = run_study(awkward, {{"s", "6"}});
  EXPECT_EQ(result.failed_paths(), 1);
  EXPECT_TRUE(mentions(result.warnings().at(0), {"solver", "t = 0.05"}));
}

// A stiff ring through every law. After the one step, each variable has changed by h times its
// drift at the new state, and by its laws' reactions.
TEST(ImplicitEuler, SolvesTheDriftAndEveryLawTogether) {
  const Result result = run_study(R"json({
    "model": {
      "parameters": {"k": 1, "aim[i] for i in 1..11": "normal(0, 1)"},
      "define": {"next(i)": "i + 1 - 11*(i == 11)", "f[i] for i in 1..11": "k*(aim[i] - x[i] + 0.8*x[next(i)])"},
      "equations": ["dx[i] = f[i]*dt for i in 1..11"],
      "laws": [{"law": "friction", "on": "x1", "threshold": "k/2", "name": "a"},
               {"law": "friction", "on": ["x2", "x3"], "threshold": "k", "name": "b"},
               {"law": "ball", "on": ["x4", "x5"], "radius": 0.7, "name": "c"},
               {"law": "polyhedron", "on": ["x6", "x7"], "normals": [[1, 0.2], [0.2, 1], [-1, -1]], "offsets": [0.4, 0.5, 0.6], "name": "d"},
               {"law": "barrier", "on": "x8", "strength": "k/3", "name": "e"},
               {"law": "graph", "on": "x9", "points": [[-1, "-2*k"], [0, "-k/2"], [0, "k/2"], [1, "k"]], "name": "g"},
               {"law": "monotone", "on": "x10", "function": "k*x10^3", "name": "m"},
               {"law": "box", "on": ["x10", "x11"], "lower": -0.3, "upper": 0.4, "name": "w"}]},
    "time": {"end": 0.5, "steps": 1}, "paths": 500, "scheme": "implicit-euler", "sweep": {"k": [0.5, 30, 1e4]},
    "observe": {
      "gap[i] for i in 1..11": "x[i] - f[i]/2",
      "worst": "abs(gap1 - impulse(a, x1)) + abs(gap2 - impulse(b, x2)) + abs(gap5 - impulse(c, x5)) + abs(gap6 - impulse(d, x6)) + abs(gap8 - k/6/x8) + abs(gap9 - impulse(g, x9)) + abs(gap10 + k*x10^3/2 - impulse(w, x10)) + abs(gap11 - impulse(w, x11))",
      "stuck": "x1 == 0"}})json");
  EXPECT_EQ(result.failed_paths(), 0);
  const std::array stiffnesses{0.5, 30.0, 1e4};
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_LT(observed(result, "worst/max", i), 1e-13 * std::pow(1 + stiffnesses.at(i), 2)) << i;
    EXPECT_GT(observed(result, "stuck/mean", i), 0.2);
  }
}

}  // namespace
}  // namespace stiction::test
