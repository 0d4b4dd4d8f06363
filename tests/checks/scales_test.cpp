// What is refused, warned of or solved does not depend on the unit of length.
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view tiny = R"json({
  "model": {"parameters": {"L": 1e-21}, "equations": ["dx = L*dW1", "dy = L*dW2"]},
  "time": {"end": 1, "steps": 40}, "paths": 16
})json";

std::string tiny_warnings(const Settings& change) {
  return json_at(check(make_study(tiny, change)).json, "/warnings");
}

TEST(Scales, AStartOffASurfaceIsNoticed) {
  Settings ring{{"model.constraints", R"([{"sphere": ["x", "y"], "radius": "L"}])"},
                {"model.initial.x", "L"}};
  EXPECT_EQ(tiny_warnings(ring), "[]");
  ring.emplace_back("precision", "single");
  EXPECT_TRUE(mentions(tiny_warnings(ring), {"squares"}));
  ring.emplace_back("model.initial.x", "3*L");
  EXPECT_TRUE(refuses([&] { tiny_warnings(ring); }, {"lies off this surface"}));
  EXPECT_TRUE(mentions(tiny_warnings({{"model.constraints", R"([{"level": "x + y - L"}])"}}),
                       {"was moved"}));
  EXPECT_EQ(tiny_warnings({{"model.constraints", R"([{"level": "x"}])"},
                           {"model.initial", R"json({"x": "cos(pi/2)", "y": 1})json"}}),
            "[]");
}

TEST(Scales, AnExactSolutionMustStartAtTheStart) {
  EXPECT_TRUE(mentions(tiny_warnings({{"converge.exact.x", "L*(W1 + 2)"}}), {"does not start"}));
  EXPECT_EQ(tiny_warnings({{"converge.exact.x", "L*(W1 + sin(pi))"}}), "[]");
}

TEST(Scales, NoisesThatDoNotCommuteAreFound) {
  EXPECT_TRUE(mentions(
      tiny_warnings({{"scheme", "milstein"}, {"model.equations.0", "dx = L*tanh(y/L)*dW1"}}),
      {"do not commute"}));
}

TEST(Scales, ASteepMonotoneLawHasTheSameRoots) {
  const Result result = run_study(
      tiny,
      {{"model.laws", R"json([{"law": "monotone", "on": "x", "function": "L*sinh(400*x/L)"}])json"},
       {"observe.ratio", "x/L"},
       {"sweep.L", R"(["2^-300", 1, "2^300"])"}});
  EXPECT_EQ(result.failed_paths(), 0);
  EXPECT_EQ(observed(result, "ratio/mean", 0), observed(result, "ratio/mean", 1));
  EXPECT_EQ(observed(result, "ratio/mean", 2), observed(result, "ratio/mean", 1));
}

}  // namespace
}  // namespace stiction::test
