// Studies that are valid but would mislead draw a warning, and their sound neighbours do not.
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

std::string warnings_of(const Settings& change) {
  return json_at(check(make_study(sound_study, change)).json, "/warnings");
}

TEST(Cautions, ForFollowingAValueThatIsNotKnownYet) {
  const Settings bridge{{"observe.gap.integral", "(x - t*at(x, 1.5))^2"}};
  EXPECT_TRUE(mentions(warnings_of(bridge), {"cannot look ahead", "1.5"}));
  EXPECT_EQ(warnings_of({bridge[0], {"observe.gap.from", "1.5"}}), "[]");
}

TEST(Cautions, ForAReferenceTooNearTheLastLevel) {
  EXPECT_TRUE(mentions(warnings_of({{"converge.reference.steps", "1024"}}), {"too near", "4096"}));
  EXPECT_EQ(warnings_of({{"converge.reference.steps", "4096"}}), "[]");
}

TEST(Cautions, ForAnExactSolutionThatCannotSettleTheMatter) {
  EXPECT_TRUE(mentions(warnings_of({{"converge.exact.x", "W + 2"}}), {"does not start at"}));
  EXPECT_TRUE(mentions(warnings_of({{"converge.exact.x", "W"}, {"observe.peak.max", "x"}}),
                       {"peak", "finest grid"}));
  EXPECT_EQ(warnings_of({{"converge.exact.x", "W"}, {"observe.square", "x^2"}}), "[]");
}

TEST(Cautions, ForAJumpInAMonotoneFunction) {
  const std::pair<std::string, std::string> law{"model.laws.0",
                                                R"({"law": "monotone", "on": "v"})"};
  EXPECT_TRUE(mentions(warnings_of({law, {"model.laws.0.function", "2*sign(v)"}}),
                       {"friction or a graph"}));
  EXPECT_EQ(warnings_of({law, {"model.laws.0.function", "v*sign(x)^2"}}), "[]");
}

TEST(Cautions, ForTimesOrStatesThatSinglePrecisionCannotResolve) {
  const Settings late{{"time", R"({"start": 1e6, "end": 1000002, "steps": 8})"}};
  const Settings far{{"model.initial", R"({"x": 300, "v": 0.001})"}};
  for (Settings change : {late, far}) {
    EXPECT_EQ(warnings_of(change), "[]");
    change.emplace_back("precision", "single");
    EXPECT_TRUE(mentions(warnings_of(change), {"single precision", "double"}));
  }
  EXPECT_EQ(warnings_of({{"precision", "single"}}), "[]");
}

TEST(Cautions, ForABlowUpThatStaysFinite) {
  const Result result = run_study(sound_study, {{"k", "1e60"}, {"paths", "100"}});
  EXPECT_EQ(result.failed_paths(), 0U);
  EXPECT_TRUE(mentions(result.warnings().at(0), {"variance overflows", "smaller steps"}));
}

}  // namespace
}  // namespace stiction::test
