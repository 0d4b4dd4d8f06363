// The rewriting of a step's arithmetic: what it saves, and the digits that it must keep.
#include "host/codegen/fusion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "host/expr/evaluate.hpp"
#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

using codegen::Gathering;
using expr::Expr;
using expr::Op;
namespace on = expr::on;

class Fusion : public ::testing::Test {
 protected:
  static Expr fused(Expr value, Gathering gathering = Gathering::ParametersAndStep) {
    return codegen::fused({&value, 1}, gathering, {1})[0];
  }

  // Those that a path does at every step. A sign costs an fma nothing.
  static std::ptrdiff_t operations(Expr value) {
    const std::vector<Expr> nodes = expr::postorder({&value, 1});
    return std::count_if(nodes.begin(), nodes.end(), [](Expr node) {
      return node.op() >= Op::Add && node.op() != Op::Negate &&
             node.depends_on(on::state | on::arguments);
    });
  }

  [[nodiscard]] double at(Expr value, double x_value, double v_value) const {
    const std::array states{x_value, v_value};
    const std::array arguments{-0.83};
    return expr::evaluate(
        value, {.parameters = parameters, .step = 0.013, .states = states, .arguments = arguments});
  }

  std::array<double, 4> parameters{2.7, 0.31, 1.9, 2.7};
  expr::Graph graph;
  Expr k = graph.leaf(Op::Parameter, 0);
  Expr c = graph.leaf(Op::Parameter, 1);
  Expr m = graph.leaf(Op::Parameter, 2);
  Expr h = graph.leaf(Op::StepSize);
  Expr x = graph.leaf(Op::State, 0);
  Expr v = graph.leaf(Op::State, 1);
  Expr dw = graph.leaf(Op::Argument);
};

TEST_F(Fusion, TakesAnOscillatorsStepInFourOperations) {
  const Expr step = v + (-(k * x + c * v) / m * h + c / m * dw);
  EXPECT_EQ(operations(step), 8);
  EXPECT_EQ(operations(fused(step)), 4);
  EXPECT_EQ(operations(fused(step, Gathering::Parameters)), 5);
  EXPECT_EQ(operations(fused(step, Gathering::None)), 6);
}

TEST_F(Fusion, KeepsTheDifferenceOfNearNumbersExact) {
  parameters[1] = 0x1p40 + 0.25;
  const double near = parameters[1] + 0.75;
  const double expected = 0.75 * 2.7 / 1.9 * 0.013;
  for (const Expr gap : {x - c, x - v, 2.0 * x - 2.0 * v - (x - v), -(c - x), x + -1.0 * v}) {
    EXPECT_NEAR(at(fused(k * gap / m * h), near, parameters[1]), expected, 1e-15 * expected);
  }
}

// An fma would leave the rounding error of one product, and tip an unstable equilibrium.
TEST_F(Fusion, KeepsOpposedTermsExactlyOpposed) {
  const auto well = [&](Expr from) { return k * from * call(Op::Exp, -(from * from)) / m; };
  const Expr time = graph.leaf(Op::Time) + k;
  Random random(4);
  for (const Expr force : {k * x - k * v, -k * x + k * v, x * x - v * v, k * x * m - k * c * m,
                           time * x - time * v, well(x - v - c) + well(x - v + c), k * x + k * (-v),
                           k * x - graph.leaf(Op::Parameter, 3) * v}) {
    for (const Gathering gathering : {Gathering::None, Gathering::ParametersAndStep}) {
      const Expr step = fused(force / m * h + (x - v) * dw, gathering);
      for (int trial = 0; trial < 50; ++trial) {
        parameters[1] = random.between(0.1, 3);
        ASSERT_EQ(at(step, parameters[1], parameters[1]), 0);
      }
    }
  }
}

// With 1 - h c as one number, its rounding would add to the sum's.
TEST_F(Fusion, RoundsASmallDecayOnce) {
  parameters[1] = 3.3e-9;
  const Expr step = fused(v + -(c * v) * h);
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double start = random.between(1.01, 2);
    const long double exact = start - 3.3e-9L * 0.013L * start;
    ASSERT_LE(std::abs(at(step, 0, start) - exact), 0.501 * 0x1p-52) << start;
  }
}

// Fused, x x - v v is the rounding error of one product, and may be negative.
TEST_F(Fusion, LeavesWhatFunctionsAndComparisonsReadAsWritten) {
  const Expr gap = x * x - v * v;
  const Expr value = fused(h * (call(Op::Sqrt, gap) + gap) + choose(k * x / m > k * v / m, x, gap));
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const double both = random.between(0.1, 9);
    ASSERT_EQ(at(value, both, both), 0) << both;
  }
}

TEST_F(Fusion, ChangesRandomArithmeticOnlyByRounding) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 1500; ++trial) {
    // Beside each node, the same with no cancellation, which bounds its rounding.
    std::vector<Expr> nodes{x, v, dw, k, c, h, graph.constant(2), graph.constant(-1)};
    std::vector<Expr> sizes;
    sizes.reserve(nodes.size());
    for (const Expr leaf : nodes) sizes.push_back(call(Op::Abs, leaf));
    for (int i = 0; i < 10; ++i) {
      const std::size_t a = nodes.size() - 1 - random() % 3;
      const std::size_t b = random() % nodes.size();
      const std::array made{nodes[a] + nodes[b], nodes[b] - nodes[a],
                            nodes[a] - nodes[b], nodes[a] * nodes[b],
                            nodes[b] * nodes[a], nodes[a] / m,
                            -nodes[a],           nodes[a] * nodes[b] + nodes[b] * nodes[a]};
      const Expr sum = sizes[a] + sizes[b];
      const Expr product = sizes[a] * sizes[b];
      const std::array bounds{sum,     sum,          sum,      product,
                              product, sizes[a] / m, sizes[a], 2.0 * product};
      const std::size_t choice = random() % made.size();
      nodes.push_back(made.at(choice));
      sizes.push_back(bounds.at(choice));
    }
    const std::span roots = std::span(nodes).last(1 + trial % 3);
    const std::vector<Expr> rewritten =
        codegen::fused(roots, static_cast<Gathering>(trial / 3 % 3), {1});
    for (std::size_t i = 0; i < roots.size(); ++i) {
      ASSERT_NEAR(at(rewritten[i], 0.7, -1.3), at(roots[i], 0.7, -1.3),
                  1e-13 * at(sizes[sizes.size() - roots.size() + i], 0.7, -1.3))
          << trial;
    }
  }
}

// Their difference is unstable, and would make much of one rounding.
TEST(FusedStudies, KeepMirroredVariablesEqual) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"a": 0.3, "b": 1.7},
              "equations": ["dx = -(a*x + b*y)*dt + dW", "dy = -(b*x + a*y)*dt + dW"]},
    "time": {"end": 40, "steps": 4000}, "paths": 50, "observe": {"gap": "abs(x - y)"}})json");
  EXPECT_EQ(observed(result, "gap/max"), 0);
}

// Once it slips, the mass would slide for metres.
TEST(FusedStudies, HoldALoadThatEqualsTheThreshold) {
  constexpr std::string_view sweep = R"json({
    "k": [0.7, 3, 7.3, 49.05], "m": [0.3, 2, 3, 70], "L": [0.3, 1.1], "step": [0.01, 0.003]})json";
  for (const char* model : {R"json({"parameters": {"k": 3, "m": 2, "L": 0.3}, "initial": {"x": "L"},
         "equations": ["dx = v*dt", "dv = -k*x/m*dt"],
         "laws": [{"law": "friction", "on": "v", "threshold": "if(v == 0, 1, 0.8)*k*L/m"}]})json",
                            R"json({"type": "mechanical", "parameters": {"k": 3, "m": 2, "L": 0.3},
         "coordinates": ["x"], "mass": "m", "forces": "-k*x", "initial": {"x": "L"},
         "laws": [{"law": "friction", "on": "x_dot", "threshold": "if(x_dot == 0, 1, 0.8)*k*L"}]})json"}) {
    const Result result =
        run_study(R"({"model": {}, "time": {"end": 1}, "observe": {"gap": "x - L"}})",
                  {{"model", model}, {"sweep", std::string(sweep)}});
    for (std::size_t point = 0; point < 64; ++point) {
      EXPECT_EQ(observed(result, "gap/mean", point), 0) << point;
    }
  }
}

// h b / m is 1e42, which is no float.
TEST(FusedStudies, KeepSIUnitsWithinSinglePrecision) {
  constexpr std::string_view study = R"json({
    "model": {"parameters": {"b": 2e29, "m": 2e-28},
              "equations": ["dx = v*dt", "dv = -b*x^3/m*dt"], "initial": {"x": 1e-11}},
    "time": {"end": 1e-15, "steps": 1}, "precision": "single"})json";
  EXPECT_NEAR(observed(run_study(study), "v/mean"), -1e9, 1e3);
}

}  // namespace
}  // namespace stiction::test
