// Properties of the contact solvers, over seeded random problems.
#include <algorithm>
#include <array>

#include "kernels/laws/orthant.hpp"
#include "kernels/solvers/contacts.hpp"
#include "support/law_site.hpp"

namespace stiction::test {
namespace {

// Three gaps. The first has a line of friction and the last a disc, and one line is a law.
struct RoughShape {
  static constexpr int gaps = 3;
  static constexpr int lines = 2;
  static constexpr int discs = 1;
  using GapOf = kernel::Indices<0, gaps, 2>;
};

struct SmoothShape {
  static constexpr int gaps = 4;
  static constexpr int lines = 0;
  static constexpr int discs = 0;
  using GapOf = kernel::Indices<>;
};

// Bodies of unequal masses that touch, with no force but the impulses.
template <class Shape>
struct Impact {
  using Problem = kernel::ContactProblem<Shape, double>;
  static constexpr std::size_t rows = Problem::rows;
  static constexpr std::size_t velocities = 12;
  static constexpr double slack = 1e-4;

  Impact(Random& random, double e) : restitution(Shape::gaps, e) {
    for (std::size_t k = 0; k < velocities; ++k) masses.push_back(random.magnitude(-0.5, 0.5));
    before = random_point<double>(random, velocities, 1);
    for (Values& direction : directions) direction = random_point<double>(random, velocities, 1);
    for (double& bound : bounds) bound = random.between(0.05, 0.7);
    problem.h = 0.5;
    problem.gap = inside.data();
    problem.restitution = restitution.data();
    problem.sliding = problem.holding = bounds.data();
    problem.was_stuck = moving.data();
    for (std::size_t i = 0; i < rows; ++i) {
      problem.start[i] = problem.free[i] = rate(i, before);
      problem.impulse[i] = 0;
      for (std::size_t j = 0; j < rows; ++j) problem.coupling[i * rows + j] = rate(i, answer(j));
    }
    is_solved = !problem.solve();
    after = before;
    for (std::size_t i = 0; i < rows; ++i) {
      const Values change = answer(i);
      for (std::size_t k = 0; k < velocities; ++k) after[k] += problem.impulse[i] * change[k];
    }
  }

  [[nodiscard]] double rate(std::size_t row, const Values& v) const {
    double sum = 0;
    for (std::size_t k = 0; k < velocities; ++k) sum += directions[row][k] * v[k];
    return sum;
  }

  [[nodiscard]] Values answer(std::size_t row) const {
    Values change = directions[row];
    for (std::size_t k = 0; k < velocities; ++k) change[k] /= masses[k];
    return change;
  }

  [[nodiscard]] double energy(const Values& v) const {
    double twice = 0;
    for (std::size_t k = 0; k < velocities; ++k) twice += masses[k] * v[k] * v[k];
    return twice / 2;
  }

  void expect_newtons_law() const {
    for (std::size_t i = 0; i < Shape::gaps; ++i) {
      const double excess = rate(i, after) + restitution[i] * rate(i, before);
      EXPECT_GE(problem.impulse[i], 0);
      EXPECT_GE(excess, -slack);
      EXPECT_LE(std::min(problem.impulse[i], excess), slack);
    }
  }

  // Gives whether it sticks.
  [[nodiscard]] bool expect_coulombs_law(std::size_t friction, std::size_t row, std::size_t size,
                                         double load) const {
    const double bound = bounds.at(friction) * load;
    Values slip;
    for (std::size_t i = row; i < row + size; ++i) slip.push_back(rate(i, after));
    const Values impulse(problem.impulse + row, problem.impulse + row + size);
    EXPECT_LE(length(impulse), bound * (1 + 1e-12));
    // In the cone, only the force opposite to the slip does this much work.
    double work = 0;
    for (std::size_t i = 0; i < size; ++i) work += impulse[i] * slip[i];
    EXPECT_NEAR(work, -bound * length(slip), slack);
    const bool sticks = problem.stuck[friction] != 0;
    EXPECT_TRUE(!sticks || length(slip) < slack);
    return sticks;
  }

  Values restitution;
  Values inside = Values(Shape::gaps, -100.0);
  Values moving = Values(3, 0.0);
  std::array<double, 3> bounds{};
  std::array<Values, rows> directions;
  Values masses;
  Values before;
  Values after;
  Problem problem{};
  bool is_solved = false;
};

TEST(ContactProblems, SimultaneousImpactsFollowNewtonsLawAndAddNoEnergy) {
  Random random(1);
  for (int trial = 0; trial < 600; ++trial) {
    SCOPED_TRACE(trial);
    const double e = trial % 3 == 0 ? 1 : random.between(0, 1);
    const Impact<SmoothShape> impact(random, e);
    ASSERT_TRUE(impact.is_solved);
    impact.expect_newtons_law();
    const double gain = impact.energy(impact.after) - impact.energy(impact.before);
    EXPECT_LE(e == 1 ? std::abs(gain) : gain, impact.slack);
  }
}

TEST(ContactProblems, FrictionStaysInItsConeAndOpposesTheSlip) {
  Random random(2);
  int unsolved = 0;
  std::array<int, 3> stuck{};
  for (int trial = 0; trial < 600; ++trial) {
    SCOPED_TRACE(trial);
    const double e = trial % 2 == 0 ? 0 : random.between(0, 1);
    const Impact<RoughShape> impact(random, e);
    if (!impact.is_solved) {
      ++unsolved;
      continue;
    }
    impact.expect_newtons_law();
    stuck[0] += impact.expect_coulombs_law(0, 3, 1, impact.problem.impulse[0]) ? 1 : 0;
    stuck[1] += impact.expect_coulombs_law(1, 4, 1, impact.problem.h) ? 1 : 0;
    stuck[2] += impact.expect_coulombs_law(2, 5, 2, impact.problem.impulse[2]) ? 1 : 0;
    if (e == 0) {
      EXPECT_LE(impact.energy(impact.after), impact.energy(impact.before) + impact.slack);
    }
  }
  EXPECT_LE(unsolved, 3);
  for (const int count : stuck) EXPECT_TRUE(count > 10 && count < 590) << count;
}

template <class Real>
class Orthants : public ::testing::Test {};

TYPED_TEST_SUITE(Orthants, Precisions);

// The answer is chosen first: each variable is off its wall, or pushed by it.
TYPED_TEST(Orthants, FindTheOnlyPushesThatAreComplementary) {
  constexpr std::size_t size = 4;
  using Law = kernel::Orthant<size>;
  Random random(3);
  Values c;
  for (int trial = 0; trial < 300; ++trial) {
    c = random_point<TypeParam>(random, size, 2);
    for (std::size_t k = 0; k < size * size; ++k)
      c.push_back(k % (size + 1) == 0 ? 1 : rounded<TypeParam>(random.between(-0.3, 0.3)));
    Values x(c.begin(), c.begin() + size);
    Values pushes(size);
    for (std::size_t i = 0; i < size; ++i)
      (random.between(0, 1) < 0.5 ? x[i] : pushes[i]) += random.between(0.1, 1);
    Values z = x;
    for (std::size_t k = 0; k < size * size; ++k) z[k / size] -= c[size + k] * pushes[k % size];
    const Values found = resolved<Law, TypeParam>(0.1, c, z);
    for (std::size_t i = 0; i < size; ++i)
      EXPECT_NEAR(found[i], x[i], pushes[i] > 0 ? 0 : sizeof(TypeParam) == 8 ? 1e-5 : 1e-3);
  }
  EXPECT_TRUE((keeps_failures<Law, TypeParam>(c, size)));
}

}  // namespace
}  // namespace stiction::test
