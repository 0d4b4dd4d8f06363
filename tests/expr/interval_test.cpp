// Interval bounds hold every value and difference quotient, and are sharp where it matters.
#include "host/expr/interval.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "host/expr/evaluate.hpp"

namespace stiction::test {
namespace {

using expr::Bounds;
using expr::Expr;
using expr::Interval;
using expr::Op;

class Intervals : public ::testing::Test {
 protected:
  double uniform() { return static_cast<double>(random() >> 11U) * 0x1p-53; }

  Expr random_function(int depth) {
    if (depth == 0 || random() % 8 == 0) {
      const std::array leaves{t,
                              t,
                              t,
                              graph.leaf(Op::Parameter),
                              graph.constant(8 * uniform() - 4),
                              graph.constant(static_cast<double>(random() % 7) - 3)};
      return leaves.at(random() % leaves.size());
    }
    constexpr auto first = static_cast<unsigned>(Op::Add);
    const auto op =
        static_cast<Op>(first + random() % (static_cast<unsigned>(Op::Erf) + 1 - first));
    const Expr a = random_function(depth - 1);
    if (op == Op::Record || op == Op::RecordSlope) return a * a;
    if (op == Op::Exprel) return call(op, a, graph.constant(0));
    const Expr b = random_function(depth - 1);
    return graph.apply(op, a, b, random_function(depth - 1));
  }

  Bounds bounds(Expr function, Interval time) {
    return expr::IntervalProgram(function)(parameters, time, {0.1, 0.1});
  }

  std::mt19937_64 random{16};
  expr::Graph graph;
  Expr t = graph.leaf(Op::Time);
  std::array<double, 1> parameters{-1.7};
};

TEST_F(Intervals, HoldTheValuesAndSlopesOfRandomExpressions) {
  int bounded_slopes = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    const Expr function = random_function(1 + trial % 3);
    const double from = 12 * uniform() - 6;
    const Interval time{from, from + 8 * std::pow(10.0, -3 * uniform())};
    const auto [value, slope] = bounds(function, time);
    ASSERT_TRUE(value.low <= value.high && slope.low <= slope.high) << trial;

    expr::Program every_part(expr::postorder({&function, 1}));
    std::vector<double> values;
    bool is_defined = true;
    for (int i = 0; i <= 8; ++i) {
      const auto parts =
          every_part({.parameters = parameters, .time = std::lerp(time.low, time.high, i / 8.0)});
      for (const double part : parts) is_defined = is_defined && std::isfinite(part);
      values.push_back(parts.back());
    }
    if (!is_defined) continue;
    for (std::size_t i = 0; i < values.size(); ++i) {
      ASSERT_TRUE(value.holds(values[i])) << trial;
      if (i == 0) continue;
      const double quotient = (values[i] - values[i - 1]) * 8 / time.width();
      const double rounding = 1e-9 * (1 + std::abs(values[i]) + std::abs(quotient));
      ASSERT_TRUE((Interval{slope.low - rounding, slope.high + rounding}.holds(quotient))) << trial;
    }
    bounded_slopes += std::isfinite(slope.width()) && !slope.is_point() ? 1 : 0;
  }
  EXPECT_GT(bounded_slopes, 700);
}

TEST_F(Intervals, DecideAComparisonRightUpToItsSwitch) {
  const Expr late = 3.0 * t >= 3 * 0.7;
  EXPECT_EQ(bounds(late, {0.7, 9}).value.low, 1);
  EXPECT_EQ(bounds(late, {0, 0.7 - 1e-15}).value.high, 0);
  EXPECT_EQ(bounds(late, {0, 9}).value.width(), 1);
  EXPECT_FALSE(std::isfinite(bounds(late, {0, 9}).slope.width()));
}

TEST_F(Intervals, AreSharpForAWaveAndASquare) {
  const auto [value, slope] = bounds(call(Op::Sin, 3.0 * t), {0.1, 0.6});
  EXPECT_NEAR(value.low, std::sin(0.3), 1e-14);
  EXPECT_EQ(value.high, 1);
  EXPECT_NEAR(slope.low, 3 * std::cos(1.8), 1e-14);
  EXPECT_EQ(bounds(t * t, {-2, 3}).value.low, 0);
}

TEST_F(Intervals, AreUnboundedForWhatHasNoRule) {
  for (const Expr unknown : {graph.apply(Op::Fma, t, t, t), graph.leaf(Op::State)}) {
    EXPECT_TRUE(bounds(unknown, {1, 2}).value.holds(-1e300));
    EXPECT_TRUE(bounds(unknown, {1, 2}).value.holds(1e300));
  }
}

}  // namespace
}  // namespace stiction::test
