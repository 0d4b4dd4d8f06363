// The lanes layer's own functions against the C library in long double.
#include "kernels/lanes/elementary.hpp"

#include <algorithm>
#include <limits>

#include "support/samples.hpp"

namespace stiction::test {
namespace {

template <class Real>
class Elementary : public ::testing::Test {};

using Precisions = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Elementary, Precisions);

template <class Real>
Verdict within_two_places(Real value, long double exact) {
  using Limits = std::numeric_limits<Real>;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  const long double places =
      std::abs(value - exact) / std::ldexp(1.0L, exponent - Limits::digits + 1);
  if (places <= 2) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << value << " is off by " << places << " last places";
}

TYPED_TEST(Elementary, ExpIsAccurateDownToSubnormals) {
  using Limits = std::numeric_limits<TypeParam>;
  Random random(1);
  for (int trial = 0; trial < 30'000; ++trial) {
    const auto x =
        static_cast<TypeParam>(trial % 2 == 0 ? random.either_sign(-20, 1)
                                              : random.between(std::log(Limits::denorm_min()),
                                                               std::log(Limits::max()) - 1e-4));
    ASSERT_TRUE(within_two_places(kernel::exp(x), expl(x))) << x;
  }
}

TYPED_TEST(Elementary, LogIsAccurateNearOneAndAtBothEnds) {
  using Limits = std::numeric_limits<TypeParam>;
  Random random(2);
  std::vector<TypeParam> points{Limits::denorm_min(), Limits::min(), Limits::max()};
  for (int trial = 0; trial < 15'000; ++trial) {
    points.push_back(static_cast<TypeParam>(1 + random.either_sign(-6, -0.1)));
    points.push_back(static_cast<TypeParam>(
        random.magnitude(std::log10(Limits::denorm_min()), Limits::max_exponent10)));
  }
  for (const TypeParam x : points) ASSERT_TRUE(within_two_places(kernel::log(x), logl(x))) << x;
}

TYPED_TEST(Elementary, SinAndCosAreAccurateNearTheirZerosAndFarOut) {
  Random random(3);
  std::vector<TypeParam> points{std::numeric_limits<TypeParam>::max()};
  for (int trial = 1; trial < 15'000; ++trial) {
    points.push_back(static_cast<TypeParam>(random.between(-7, 7)));
    points.push_back(static_cast<TypeParam>(random.either_sign(-20, 20)));
    points.push_back(static_cast<TypeParam>(trial * std::numbers::pi_v<long double> / 2));
  }
  for (const TypeParam x : points) {
    ASSERT_TRUE(within_two_places(kernel::sin(x), sinl(x))) << x;
    ASSERT_TRUE(within_two_places(kernel::cos(x), cosl(x))) << x;
  }
}

TYPED_TEST(Elementary, EdgeValuesAreThoseOfTheStandard) {
  using Real = TypeParam;
  constexpr Real infinity = std::numeric_limits<Real>::infinity();
  constexpr Real nan = std::numeric_limits<Real>::quiet_NaN();
  EXPECT_EQ(kernel::exp(Real{0}), 1);
  EXPECT_EQ(kernel::exp(Real{800}), infinity);
  EXPECT_EQ(kernel::exp(infinity), infinity);
  EXPECT_EQ(kernel::exp(Real{-800}), 0);
  EXPECT_EQ(kernel::exp(-infinity), 0);
  EXPECT_EQ(kernel::log(Real{1}), 0);
  EXPECT_EQ(kernel::log(Real{0}), -infinity);
  EXPECT_EQ(kernel::log(-Real{0}), -infinity);
  EXPECT_EQ(kernel::log(infinity), infinity);
  EXPECT_EQ(kernel::sin(Real{0}), 0);
  EXPECT_EQ(kernel::cos(Real{0}), 1);
  for (const Real undefined :
       {kernel::exp(nan), kernel::log(nan), kernel::log(Real{-2}), kernel::log(-infinity),
        kernel::sin(nan), kernel::sin(infinity), kernel::cos(nan), kernel::cos(-infinity)}) {
    EXPECT_TRUE(std::isnan(undefined)) << undefined;
  }
}

TYPED_TEST(Elementary, FloorIsExactAtEveryMagnitude) {
  Random random(4);
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto x = static_cast<TypeParam>(random.either_sign(-3, 18));
    ASSERT_EQ(kernel::floor(x), std::floor(x)) << x;
    ASSERT_EQ(kernel::floor(std::floor(x)), std::floor(x)) << x;
  }
}

TYPED_TEST(Elementary, NoChoiceHidesANaN) {
  constexpr TypeParam nan = std::numeric_limits<TypeParam>::quiet_NaN();
  constexpr TypeParam two = 2;
  for (const TypeParam kept :
       {kernel::min(nan, two), kernel::min(two, nan), kernel::max(nan, two), kernel::max(two, nan),
        kernel::clamp(nan, -two, two), kernel::sign(nan), kernel::floor(nan), kernel::abs(nan)}) {
    EXPECT_TRUE(std::isnan(kept)) << kept;
  }
}

}  // namespace
}  // namespace stiction::test
