// Properties of the resolvents on one variable, over seeded random cases.
#include <algorithm>

#include "kernels/laws/barrier.hpp"
#include "kernels/laws/box.hpp"
#include "kernels/laws/friction.hpp"
#include "kernels/laws/graph.hpp"
#include "kernels/laws/monotone.hpp"
#include "support/law_site.hpp"

namespace stiction::test {
namespace {

template <class Real>
class ScalarLaws : public ::testing::Test {};

TYPED_TEST_SUITE(ScalarLaws, Precisions);

// x + hA(x) rises, so it meets z within `slack` of x if it is below z on one side and above on the
// other. That needs no case for a jump, and a wall is an infinite A.
Verdict includes(const Curve& law, double h, double z, double x, long double slack) {
  const long double left = x - slack;
  const long double right = x + slack;
  if (left + h * law(left) <= z && z <= right + h * law(right)) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "z = " << z << " and h = " << h << " gave " << x;
}

// The inclusion at two points, and that the resolvent does not draw them apart.
template <class Law, class Real>
Verdict is_resolvent(Random& random, const Values& c, const Curve& law, double scale = 0,
                     const Curve& slope = {}) {
  const double h = rounded<Real>(random.magnitude(-4, 1));
  const double a = rounded<Real>(random.either_sign(-3, 3));
  const double b = rounded<Real>(a + random.either_sign(-3, 1));
  const double x = resolved<Law, Real>(h, c, {a}, law, slope)[0];
  const double y = resolved<Law, Real>(h, c, {b}, law, slope)[0];
  const double slack =
      8 * rounding<Real> * (std::abs(a) + std::abs(b) + std::abs(x) + scale * (1 + h));
  if (Verdict first = includes(law, h, a, x, slack); !first) return first;
  if (Verdict second = includes(law, h, b, y, slack); !second) return second;
  return Verdict(std::abs(x - y) <= std::abs(a - b) + 2 * slack) << a << " and " << b << " part";
}

Curve walled(const Curve& law, double lower, double upper) {
  return [=](long double x) { return x < lower ? -HUGE_VALL : x > upper ? HUGE_VALL : law(x); };
}

TYPED_TEST(ScalarLaws, FrictionIsAResolvent) {
  Random random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const double threshold = trial == 0 ? 0 : rounded<TypeParam>(random.magnitude(-2, 3));
    const Curve law = [=](long double v) { return v < 0 ? -threshold : threshold; };
    ASSERT_TRUE((is_resolvent<kernel::Friction<1>, TypeParam>(random, {threshold}, law)));
  }
}

TYPED_TEST(ScalarLaws, FrictionAndAJumpInAGraphStickExactly) {
  for (const double z : {-0.75, -0.3, 1e-30, 0.7, 0.75}) {
    EXPECT_EQ((resolved<kernel::Friction<1>, TypeParam>(0.25, {3}, {z})), Values{0});
    EXPECT_EQ((resolved<kernel::Graph<4>, TypeParam>(0.25, {-1, -5, 0.1, -4, 0.1, 4, 2, 9}, {z})),
              Values{rounded<TypeParam>(0.1)});
  }
}

TYPED_TEST(ScalarLaws, BoxGivesTheWallItselfOrLeavesThePointAlone) {
  Random random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    const double wall = rounded<TypeParam>(random.either_sign(-2, 2));
    const double lower = trial % 4 == 0 ? -infinity : wall;
    const double upper = trial % 4 == 1
                             ? infinity
                             : rounded<TypeParam>(wall + (trial % 3) * random.magnitude(-1, 2));
    const double z = rounded<TypeParam>(random.either_sign(-2, 3));
    ASSERT_EQ((resolved<kernel::Box, TypeParam>(0.3, {lower, upper}, {z})),
              Values{std::clamp(z, lower, upper)});
    ASSERT_TRUE((is_resolvent<kernel::Box, TypeParam>(
        random, {lower, upper}, walled([](long double) { return 0; }, lower, upper))));
  }
}

TYPED_TEST(ScalarLaws, BarrierIsAResolvent) {
  Random random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    const double strength = rounded<TypeParam>(random.magnitude(-4, 3));
    const Curve law = walled([=](long double x) { return -strength / x; }, 0, infinity);
    ASSERT_TRUE((is_resolvent<kernel::Barrier, TypeParam>(random, {strength}, law)));
  }
}

TYPED_TEST(ScalarLaws, BarrierLosesNoDigitsFarBehindItsWall) {
  const double x = resolved<kernel::Barrier, TypeParam>(0x1p-20, {3}, {-0x1p20})[0];
  EXPECT_NEAR(x / (3 * 0x1p-40), 1, 4 * rounding<TypeParam>);
  EXPECT_EQ((resolved<kernel::Barrier, TypeParam>(0.5, {0}, {-2})), Values{0});
  EXPECT_EQ((resolved<kernel::Barrier, TypeParam>(0.5, {0}, {2})), Values{2});
}

// Points are x, A, x, A... A vertical end segment is a wall.
Curve broken_line(const Values& c) {
  return [=](long double x) -> long double {
    std::size_t i = 0;
    while (i + 4 < c.size() && x > c[i + 2]) i += 2;
    if (c[i] == c[i + 2]) return x > c[i] ? HUGE_VALL : -HUGE_VALL;
    return c[i + 1] + (x - c[i]) * (c[i + 3] - c[i + 1]) / (c[i + 2] - c[i]);
  };
}

TYPED_TEST(ScalarLaws, GraphIsAResolventWithJumpsPlateausAndWalls) {
  Random random(4);
  for (int trial = 0; trial < 3000; ++trial) {
    Values c = random_point<TypeParam>(random, 2, 4);
    while (c.size() < 10) {
      const double kind = random.between(0, 3);
      c.push_back(rounded<TypeParam>(c[c.size() - 2] + (kind < 1 ? 0 : random.between(0.1, 2))));
      c.push_back(rounded<TypeParam>(c[c.size() - 2] + (kind > 2 ? 0 : random.between(0.1, 2))));
    }
    ASSERT_TRUE((is_resolvent<kernel::Graph<5>, TypeParam>(random, c, broken_line(c), 12)));
  }
}

struct Rising {
  const char* name;
  Curve value;
  Curve slope;
};

std::vector<Rising> rising_functions() {
  using X = long double;
  return {
      {"line", [](X x) { return 2.5 * x - 1; }, [](X) { return 2.5; }},
      {"stiff line", [](X x) { return 1e9 * x; }, [](X) { return 1e9; }},
      {"cube", [](X x) { return 40 * x * x * x; }, [](X x) { return 120 * x * x; }},
      {"ninth power", [](X x) { return powl(x, 9); }, [](X x) { return 9 * powl(x, 8); }},
      {"exponential", [](X x) { return expl(3 * x); }, [](X x) { return 3 * expl(3 * x); }},
      {"sinh", [](X x) { return sinhl(8 * x); }, [](X x) { return 8 * coshl(8 * x); }},
      {"nearly a jump", [](X x) { return 50 * tanhl(1e4 * x); },
       [](X x) { return 5e5 / powl(coshl(1e4 * x), 2); }},
      {"arctangent", [](X x) { return 300 * atanl(20 * x); },
       [](X x) { return 6000 / (1 + 400 * x * x); }},
      {"cube root", [](X x) { return 7 * cbrtl(x); }, [](X x) { return 7 / (3 * cbrtl(x * x)); }},
  };
}

TYPED_TEST(ScalarLaws, MonotoneIsAResolventForStiffFunctionsAndPoorGuesses) {
  Random random(5);
  for (const Rising& function : rising_functions()) {
    for (int trial = 0; trial < 400; ++trial) {
      const double guess = trial % 10 == 0 ? 0 : random.either_sign(-3, 1);
      ASSERT_TRUE((is_resolvent<kernel::Monotone, TypeParam>(random, {guess, -infinity, infinity},
                                                             function.value, 0, function.slope)))
          << function.name << " from " << guess;
    }
  }
}

TYPED_TEST(ScalarLaws, MonotoneNeedsItsFunctionOnlyBetweenTheWalls) {
  Random random(6);
  const Curve law = walled([](long double x) { return 3 * sqrtl(x); }, 0, 5);
  const Curve slope = [](long double x) { return 1.5 / sqrtl(x); };
  for (int trial = 0; trial < 2000; ++trial) {
    const double guess = trial % 10 == 0 ? 0 : random.between(0, 5);
    ASSERT_TRUE((is_resolvent<kernel::Monotone, TypeParam>(random, {guess, 0, 5}, law, 0, slope)))
        << "from " << guess;
  }
}

TYPED_TEST(ScalarLaws, MonotoneStaysInsideTheDomainOfALogarithm) {
  Random random(7);
  const Curve value = [](long double x) { return 2 * logl(x); };
  const Curve slope = [](long double x) { return 2 / x; };
  for (int trial = 0; trial < 1000; ++trial) {
    const double z = rounded<TypeParam>(random.between(-3, 3));
    const double x = resolved<kernel::Monotone, TypeParam>(
        0.25, {random.between(0.1, 5), -infinity, infinity}, {z}, value, slope)[0];
    ASSERT_GT(x, 0) << z;
    ASSERT_TRUE(includes(value, 0.25, z, x, 16 * rounding<TypeParam> * (x + std::abs(z))));
  }
}

// That is the only monotone law that extends the function, and x + h sqrt(x) is never negative.
TYPED_TEST(ScalarLaws, MonotoneTakesTheEndOfItsFunctionAsAWall) {
  const double x = resolved<kernel::Monotone, TypeParam>(
      0.25, {1, -infinity, infinity}, {-3}, [](long double y) { return sqrtl(y); },
      [](long double y) { return 0.5 / sqrtl(y); })[0];
  EXPECT_GE(x, 0);
  EXPECT_LE(x, 8 * rounding<TypeParam>);
}

TYPED_TEST(ScalarLaws, MonotoneFailsWhereItsFunctionFalls) {
  const double x = resolved<kernel::Monotone, TypeParam>(
      0.25, {1, -infinity, infinity}, {3}, [](long double y) { return -2 * y; },
      [](long double) { return -2; })[0];
  EXPECT_TRUE(std::isnan(x)) << x;
}

TYPED_TEST(ScalarLaws, NoneHidesANaNOrAnInfinity) {
  EXPECT_TRUE((keeps_failures<kernel::Friction<1>, TypeParam>({3}, 1)));
  EXPECT_TRUE((keeps_failures<kernel::Box, TypeParam>({-1, 2}, 1)));
  EXPECT_TRUE((keeps_failures<kernel::Barrier, TypeParam>({3}, 1)));
  EXPECT_TRUE((keeps_failures<kernel::Graph<2>, TypeParam>({0, 0, 1, 3}, 1)));
  EXPECT_TRUE((keeps_failures<kernel::Graph<4>, TypeParam>({0, -1, 0, 0, 2, 0, 2, 1}, 1)));
  const Rising line = rising_functions()[0];
  EXPECT_TRUE((keeps_failures<kernel::Monotone, TypeParam>({0, -1, 2}, 1, line.value, line.slope)));
}

}  // namespace
}  // namespace stiction::test
