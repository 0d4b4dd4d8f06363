// The resolvent of the massless sites, against its optimality conditions on seeded random problems.
#include <algorithm>
#include <cmath>
#include <cstddef>

#include "kernels/laws/chain.hpp"
#include "support/law_site.hpp"

namespace stiction::test {
namespace {

template <class Real>
class ChainLaw : public ::testing::Test {};

TYPED_TEST_SUITE(ChainLaw, Precisions);

struct Problem {
  Values stiffness = {};
  Values thresholds = {};
  Values forces = {};
  double end = 0;
  Values start = {};

  [[nodiscard]] Values coefficients() const {
    Values all = stiffness;
    all.insert(all.end(), thresholds.begin(), thresholds.end());
    all.insert(all.end(), forces.begin(), forces.end());
    all.push_back(end);
    return all;
  }
};

// Stiffnesses differ by up to 10^4. Some chains have a free end, and some sites no friction. With
// `has_ties`, small whole numbers put many forces exactly on their thresholds.
template <class Real>
Problem random_problem(Random& random, std::size_t sites, bool has_ties) {
  const auto pick = [&](double value) {
    return rounded<Real>(has_ties ? std::round(value) : value);
  };
  const double load = has_ties ? 3 : random.magnitude(-1, 2);
  const double reach = random.between(0, 1) < 0.5 ? 0 : has_ties ? 2 : random.magnitude(-3, 0);
  Problem problem;
  for (std::size_t i = 0; i <= sites; ++i) {
    problem.stiffness.push_back(pick(has_ties ? random.between(1, 2) : random.magnitude(-2, 2)));
  }
  if (random.between(0, 1) < 0.3) problem.stiffness.back() = 0;
  for (std::size_t i = 0; i < sites; ++i) {
    problem.thresholds.push_back(random.between(0, 1) < 0.1 ? 0 : pick(random.between(0, 2)));
    problem.forces.push_back(pick(random.between(-load, load)));
    problem.start.push_back(pick(random.between(-reach, reach)));
  }
  problem.end = pick(random.between(-reach, reach));
  return problem;
}

// Every friction force is within its threshold, and on it and against the slip where a site moved.
// The problem is strictly convex, so only its solution passes.
template <class Real>
Verdict is_optimal(const Problem& problem, const Values& x) {
  const std::size_t n = x.size();
  const Values& k = problem.stiffness;
  const auto around = [&](const Values& at, std::size_t i) {
    return std::pair(i == 0 ? 0.0 : at[i - 1], i + 1 == n ? problem.end : at[i + 1]);
  };
  double size = 0;
  for (const Values* at : {&problem.start, &x}) {
    for (std::size_t i = 0; i < n; ++i) {
      size += (k[i] + k[i + 1]) * std::abs((*at)[i]) + std::abs(problem.forces[i]);
    }
  }
  const double slack = 32 * rounding<Real> * (size + k[n] * std::abs(problem.end));
  for (std::size_t i = 0; i < n; ++i) {
    const auto [left, right] = around(x, i);
    const double friction = k[i] * (x[i] - left) + k[i + 1] * (x[i] - right) - problem.forces[i];
    const double threshold = problem.thresholds[i];
    const double slip = x[i] - problem.start[i];
    const double error = slip == 0 ? std::abs(friction) - threshold
                                   : std::abs(friction + std::copysign(threshold, slip));
    if (!(error <= slack)) {
      return ::testing::AssertionFailure() << "site " << i + 1 << " slips by " << slip << " under "
                                           << friction << ", with threshold " << threshold;
    }
  }
  return ::testing::AssertionSuccess();
}

template <int Sites, class Real>
void solve_random_problems(int trials) {
  Random random(Sites);
  std::size_t stuck = 0;
  std::size_t all = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Problem problem = random_problem<Real>(random, Sites, trial % 4 == 0);
    const Values x = resolved<kernel::Chain<Sites, false, false>, Real>(0.3, problem.coefficients(),
                                                                        problem.start);
    ASSERT_TRUE(is_optimal<Real>(problem, x)) << Sites << " sites, trial " << trial;
    for (std::size_t i = 0; i < x.size(); ++i, ++all) stuck += x[i] == problem.start[i] ? 1U : 0U;
  }
  EXPECT_GT(stuck, all / 10);
  EXPECT_LT(stuck, all - all / 10);
}

TYPED_TEST(ChainLaw, MeetsItsOptimalityConditions) {
  solve_random_problems<1, TypeParam>(500);
  solve_random_problems<3, TypeParam>(3000);
  solve_random_problems<16, TypeParam>(1000);
  solve_random_problems<64, TypeParam>(200);
  solve_random_problems<128, TypeParam>(40);
}

// Clamping the forces (3, 0.5, -0.2) would leave the second site where it is.
TYPED_TEST(ChainLaw, ASlippingSiteDragsItsNeighbour) {
  const Problem problem{{1, 1, 1, 1}, {1, 1, 1}, {-3, -0.5, 0.2}};
  const Values x =
      resolved<kernel::Chain<3, false, false>, TypeParam>(0.3, problem.coefficients(), {0, 0, 0});
  EXPECT_NEAR(x[0], -7.0 / 6, 4 * rounding<TypeParam>);
  EXPECT_NEAR(x[1], -1.0 / 3, 4 * rounding<TypeParam>);
  EXPECT_EQ(x[2], 0);
}

TYPED_TEST(ChainLaw, TakesItsLoadsAndItsEndFromItsVariables) {
  using Law = kernel::Chain<4, true, true>;
  Random random(5);
  for (int trial = 0; trial < 200; ++trial) {
    Problem problem = random_problem<TypeParam>(random, 4, false);
    const Values loads = random_point<TypeParam>(random, 4, 3);
    Values given = problem.start;
    given.insert(given.end(), loads.begin(), loads.end());
    given.push_back(rounded<TypeParam>(random.between(-2, 2)));
    const Values x = resolved<Law, TypeParam>(0.3, problem.coefficients(), given);
    ASSERT_TRUE(std::equal(x.begin() + 4, x.end(), given.begin() + 4));
    for (std::size_t i = 0; i < 4; ++i) problem.forces[i] += loads[i];
    problem.end = given.back();
    ASSERT_TRUE(is_optimal<TypeParam>(problem, {x.begin(), x.begin() + 4}));
  }
}

TYPED_TEST(ChainLaw, SitesThatHaveSlippedDoNotCreepUnderTheSameLoad) {
  using Law = kernel::Chain<16, false, false>;
  Random random(6);
  for (int trial = 0; trial < 200; ++trial) {
    const Problem problem = random_problem<TypeParam>(random, 16, false);
    // The second step takes out the rounding of a slip that was far longer than the result.
    Values x = resolved<Law, TypeParam>(0.3, problem.coefficients(), problem.start);
    x = resolved<Law, TypeParam>(0.3, problem.coefficients(), x);
    ASSERT_EQ((resolved<Law, TypeParam>(0.3, problem.coefficients(), x)), x) << trial;
  }
}

TYPED_TEST(ChainLaw, KeepsFailures) {
  Problem problem{{1, 2, 3}, {0.5, 0.25}, {0.1, 2}};
  EXPECT_TRUE((keeps_failures<kernel::Chain<2, true, true>, TypeParam>(problem.coefficients(), 5)));
  for (const double bad : {not_a_number, infinity}) {
    problem.forces[1] = bad;
    EXPECT_TRUE(std::isnan(resolved<kernel::Chain<2, false, false>, TypeParam>(
        0.3, problem.coefficients(), {0, 0})[0]));
  }
}

}  // namespace
}  // namespace stiction::test
