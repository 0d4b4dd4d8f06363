// Studies that are valid but would mislead draw a warning, and their sound neighbours do not.
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

std::string warnings_of(Settings change) {
  change.insert(change.begin(), {"time.steps", "64"});
  return json_at(check(make_study(sound_study, change)).json, "/warnings");
}

TEST(Warnings, ForFollowingAValueThatIsNotKnownYet) {
  const Settings bridge{{"observe.gap.integral", "(x - t*at(x, 1.5))^2"}};
  EXPECT_TRUE(mentions(warnings_of(bridge), {"cannot look ahead", "1.5"}));
  EXPECT_EQ(warnings_of({bridge[0], {"observe.gap.from", "1.5"}}), "[]");
}

TEST(Warnings, ForWaitingUntilAGapCloses) {
  const auto is_warned = [](const Settings& change) {
    constexpr std::string_view disc = R"json({
      "model": {"type": "mechanical", "coordinates": ["x", "y"], "initial": {"x": 0.3, "y_dot": 2},
                "contacts": [{"name": "rim", "gap": "4 - x^2 - y^2", "restitution": 0.8}]},
      "time": {"end": 3, "steps": 64},
      "observe": {"far": {"max": "hypot(x, y)"}}
    })json";
    return mentions(check(make_study(disc, change)).json, {"odd-condition", "impacts(rim)"});
  };
  EXPECT_TRUE(is_warned({{"stop", "hypot(x, y) >= 2"}}));
  EXPECT_TRUE(is_warned({{"observe.hit", "far > 1.9999"}}));
  EXPECT_TRUE(is_warned({{"observe.when.first_time", "x^2 + y^2 >= 4"}}));
  EXPECT_FALSE(is_warned({{"observe.hit", "far > 1.9"}}));
  EXPECT_FALSE(is_warned({{"observe.resting.average", "hypot(x, y) > 1.9999"}}));
  EXPECT_FALSE(is_warned({{"stop", "impacts(rim) >= 1"}}));
}

TEST(Warnings, ForAReferenceTooNearTheLastLevel) {
  EXPECT_TRUE(mentions(warnings_of({{"time.steps", "8"}, {"converge.reference.steps", "1024"}}),
                       {"too near", "4096"}));
  EXPECT_EQ(warnings_of({{"time.steps", "8"}, {"converge.reference.steps", "4096"}}), "[]");
}

TEST(Warnings, ForAnExactSolutionThatCannotSettleTheMatter) {
  EXPECT_TRUE(mentions(warnings_of({{"converge.exact.x", "W + 2"}}), {"does not start at"}));
  EXPECT_TRUE(mentions(warnings_of({{"converge.exact.x", "W"}, {"observe.peak.max", "x"}}),
                       {"peak", "finest grid"}));
  EXPECT_EQ(warnings_of({{"converge.exact.x", "W"}, {"observe.square", "x^2"}}), "[]");
}

TEST(Warnings, ForAStratonovichNoiseThatJumps) {
  const auto with_noise = [](const std::string& noise) {
    return warnings_of({{"model.calculus", "stratonovich"},
                        {"model.equations.1", "dv = -x*dt + " + noise + "*dW"}});
  };
  for (const char* noise : {"if(v > 0, 2, 1)", "(2 + sign(v - x))", "ceil(v)", "v/abs(v)",
                            "1e-21*heaviside(v - 1e-21)"}) {
    EXPECT_TRUE(mentions(with_noise(noise), {"Stratonovich", "tanh"})) << noise;
  }
  for (const char* noise :
       {"if(x > 0, 2, 1)", "if(v > 0, v, 0)", "abs(v)", "pulse(0, 1)", "abs(mod(v, 2) - 1)",
        "if(v > 1, v - 1, 1 - v)", "if(v > 1e-21, 1e-21, max(v, 0))", "if(v < 1e21, v, 1e21)"}) {
    EXPECT_EQ(with_noise(noise), "[]") << noise;
  }
}

TEST(Warnings, ForAWallOnThePositionOfAMass) {
  const std::pair<std::string, std::string> floor{"model.laws.0",
                                                  R"({"law": "box", "on": "x", "lower": -2})"};
  const std::pair<std::string, std::string> ceiling{"model.laws.0.upper", "2"};
  EXPECT_TRUE(mentions(warnings_of({floor}), {"laws[0]", "not stopped"}));
  EXPECT_TRUE(mentions(warnings_of({floor, ceiling, {"model.equations.1", "dv = -k*dt"}}),
                       {"not stopped"}));
  // A spring that yields, a ratchet, and a spring's stretch beside the position.
  EXPECT_EQ(warnings_of({floor, ceiling}), "[]");
  EXPECT_EQ(warnings_of({floor, {"model.laws.0.on", "v"}, {"model.equations.1", "dv = -x*dt"}}),
            "[]");
  EXPECT_EQ(
      warnings_of({floor, {"model.equations", R"(["dx = v*dt", "dq = v*dt", "dv = -x*dt + dW"])"}}),
      "[]");
}

TEST(Warnings, ForAJumpInAMonotoneFunction) {
  const std::pair<std::string, std::string> law{"model.laws.0",
                                                R"({"law": "monotone", "on": "v"})"};
  EXPECT_TRUE(mentions(warnings_of({law, {"model.laws.0.function", "2*sign(v)"}}),
                       {"friction or a graph"}));
  EXPECT_EQ(warnings_of({law, {"model.laws.0.function", "v*sign(x)^2"}}), "[]");
}

TEST(Warnings, ForTimesOrStatesThatSinglePrecisionCannotResolve) {
  const Settings late{{"time", R"({"start": 1e6, "end": 1000002, "steps": 64})"}};
  const Settings far{{"model.initial", R"({"x": 300, "v": 0.001})"}};
  for (Settings change : {late, far}) {
    EXPECT_EQ(warnings_of(change), "[]");
    change.emplace_back("precision", "single");
    EXPECT_TRUE(mentions(warnings_of(change), {"single precision", "double"}));
  }
  EXPECT_EQ(warnings_of({{"precision", "single"}}), "[]");
}

TEST(Warnings, ForABlowUpThatStaysFinite) {
  const Result result = run_study(sound_study, {{"k", "1e60"}, {"paths", "100"}});
  EXPECT_EQ(result.failed_paths(), 0U);
  EXPECT_TRUE(mentions(result.warnings().back(), {"variance overflows", "smaller steps"}));
}

TEST(Warnings, ForMistakesThatWouldRunToAMeaninglessNumber) {
  const Settings::value_type no_law{"model.laws", "[]"};
  EXPECT_TRUE(mentions(warnings_of({{"time.step", "100"}}), {"time.step", "only one"}));
  EXPECT_TRUE(mentions(warnings_of({{"stop", "x - 1"}}), {"stop", "compares nothing"}));
  EXPECT_TRUE(
      mentions(warnings_of({no_law, {"observe.a.first_time", "v == 1"}}), {"never equals"}));
  EXPECT_EQ(warnings_of({{"observe.a.first_time", "v == 0"}, {"stop", "(x > 1)*(v > 1)"}}), "[]");

  const Settings::value_type idle{"model.equations.1", "dv = -x/mass*dt + dW"};
  EXPECT_TRUE(
      mentions(warnings_of({idle, {"sweep.k", "[1, 2]"}}), {"sweep.k", "nothing here uses"}));
  EXPECT_EQ(warnings_of({idle, {"sweep.mass", "[1, 2]"}}), "[]");
  EXPECT_EQ(warnings_of({{"model.equations.1", "dv = -sum(i, 1, mass, if(i > 1, k, 1))*x*dt + dW"},
                         {"sweep", R"({"k": [0, 1], "mass": [1, 2]})"}}),
            "[]");

  EXPECT_TRUE(
      mentions(warnings_of({no_law, {"model.equations.1", "dv = -sign(v)*dt"}}), {"never sticks"}));
  EXPECT_EQ(warnings_of({no_law, {"model.equations.1", "dv = -sign(v)*dt + dW"}}), "[]");
  EXPECT_EQ(warnings_of({no_law, {"model.equations.1", "dv = -sign(v)*abs(v)^1.5*dt"}}), "[]");
}

// Each as code, point and observable.
Words diagnostics_of(Settings change) {
  change.insert(change.begin(), {"time.steps", "64"});
  Words found;
  const auto add = [&](const Diagnostic& own) {
    found.push_back(own.code + (own.point ? " " + std::to_string(*own.point) : "") +
                    (own.observable.empty() ? "" : " " + own.observable));
  };
  check(make_study(sound_study, change), {.on_diagnostic = add});
  return found;
}

TEST(Warnings, HaveACodeAndSayWhatTheyAreAbout) {
  EXPECT_EQ(diagnostics_of({{"stop", "x - 1"}}), Words{"odd-condition"});
  EXPECT_EQ(diagnostics_of({{"observe.a.first_time", "x - 1"}}), Words{"odd-condition a"});
  EXPECT_EQ(diagnostics_of({{"observe", R"json({"a": "2*b", "b": "at(x, 0.1)"})json"}}),
            Words{"off-grid-time b"});
  EXPECT_EQ(diagnostics_of({{"observe.a", "at(x, 0.1)"}, {"sweep.steps", "[80, 64]"}}),
            Words{"off-grid-time 1 a"});
  EXPECT_EQ(diagnostics_of({{"stop", "x - 1"}, {"sweep.steps", "[80, 64]"}}),
            Words{"odd-condition"});
}

TEST(Requirements, GiveTheirPlace) {
  try {
    check(make_study(sound_study, {{"model.laws.0.threshold", "-k"}}));
    ADD_FAILURE();
  } catch (const InputError& error) {
    EXPECT_EQ(error.place().file, "study.json");
    EXPECT_EQ(error.place().key, "model.laws[0].threshold");
  }
}

}  // namespace
}  // namespace stiction::test
