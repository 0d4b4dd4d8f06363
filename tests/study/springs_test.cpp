// The rules of springs, under every scheme that takes them.
#include <cmath>

#include "support/refusals.hpp"

namespace stiction::test {
namespace {

// So heavy a mass moves at the speed that the events give it, through 3, -2 and 2.5 times the yield
// stretch.
constexpr std::string_view cyclic_test = R"json({
  "model": {
    "type": "mechanical", "coordinates": ["x"], "mass": 1e15, "initial": {"x_dot": 0.5},
    "events": [{"when": "t > 2.9995", "set": {"x_dot": -0.5}}, {"when": "t > 7.9995", "set": {"x_dot": 0.5}}],
    "springs": [
      {"name": "a", "on": "x", "rule": "bilinear", "stiffness": 6, "yield": 3, "hardening": 0.1},
      {"name": "b", "on": "x", "rule": "flag", "beta": 0.5, "stiffness": 6, "yield": 3, "hardening": 0.1},
      {"name": "c", "on": "x", "rule": "peak-oriented", "stiffness": 6, "yield": 3, "hardening": 0.1},
      {"name": "d", "on": "x", "rule": "peak-oriented", "pinch": [0.8, 0.2], "stiffness": 6, "yield": 3, "hardening": 0.1},
      {"name": "e", "on": "x", "rule": "bouc-wen", "n": 2, "beta": 0.9, "gamma": 0.1, "stiffness": 6, "yield": 3, "hardening": 0.1}
    ]
  },
  "time": {"end": 12.5, "steps": 12500, "outputs": 25},
  "observe": {"a": "force(a)/3", "b": "force(b)/3", "c": "force(c)/3", "d": "force(d)/3", "e": "force(e)/3"}
})json";

TEST(Springs, FollowTheirRulesThroughACycle) {
  const Result result = run_study(cyclic_test);
  const std::vector<std::pair<std::string, std::vector<double>>> expected{
      {"a", {1.2, -0.8, -1.1, 1, 1.15}},
      {"b", {1.2, 0.55, -1.1, 1, 1.15}},
      {"c", {1.2, -0.2857, -1.1, 0.5846, 1.0462}},
      {"d", {1.2, -0.1, -1.1, 0.1939, 0.8899}},
      {"e", {1.1955, -0.6467, -1.0996, 0.9775, 1.1489}}};
  for (const auto& [name, forces] : expected) {
    std::size_t i = 0;
    for (const char* output : {"6", "10", "16", "22", "25"})
      EXPECT_NEAR(observed(result, name + "/series/mean/" + output), forces[i++], 1e-4) << name;
  }
}

// The kinetic energy of 4 goes into 0.25 of elastic work, and the rest at a force of 5.
constexpr std::string_view thrown_mass = R"json({
  "model": {
    "type": "mechanical", "parameters": {"Y": 5}, "coordinates": ["x"], "mass": 2, "initial": {"x_dot": 2},
    "springs": [{"name": "s", "on": "x", "rule": "bilinear", "stiffness": 50, "yield": "Y"}]
  },
  "time": {"end": 2, "steps": 20000},
  "observe": {"peak": {"max": "x"}, "energy": "energy"}
})json";

TEST(Springs, StopAThrownMassUnderEveryScheme) {
  const Result result = run_study(
      thrown_mass,
      {{"sweep.scheme", R"(["newmark", "moreau", "baoab", "rk4", "variational-euler", "euler"])"}});
  for (std::size_t point = 0; point < 6; ++point) {
    EXPECT_NEAR(observed(result, "peak/mean", point), 0.85, point < 4 ? 1e-6 : 3e-4) << point;
    EXPECT_NEAR(observed(result, "energy/mean", point), 0.25, point < 4 ? 1e-6 : 1e-3) << point;
  }
  EXPECT_EQ(json_at(run_study(thrown_mass).json(), "/study/scheme"), "\"newmark\"");
}

TEST(Springs, HaveSensitivities) {
  const Result result = run_study(thrown_mass, {{"sensitivities", R"(["Y"])"}});
  EXPECT_NEAR(observed(result, "peak/sensitivities/Y/mean"), -4.0 / 25 + 0.01, 1e-4);
}

TEST(Springs, StartStretchedAndTakeLongBoucWenSteps) {
  const Result result = run_study(
      thrown_mass, {{"model.initial", R"({"x": 0.3})"},
                    {"observe", R"json({"f": "at(force(s), 0)"})json"},
                    {"model.springs", R"([{"name": "s", "on": "x", "rule": "bouc-wen", "n": "Y/5",
                                           "stiffness": 50, "yield": 5}])"}});
  EXPECT_NEAR(observed(result, "f/mean"), 5 * (1 - std::exp(-3)), 0.01);
}

// The base slides once the spring's force reaches its friction, so the spring cannot yield.
TEST(Springs, StandAboveAFrictionIsolator) {
  constexpr std::string_view isolated = R"json({
    "model": {
      "type": "mechanical", "coordinates": ["base", "roof"], "mass": [0.0001, 2], "initial": {"roof_dot": 2},
      "springs": [{"name": "s", "on": "roof - base", "rule": "peak-oriented", "stiffness": 50, "yield": 9}],
      "laws": [{"law": "friction", "on": "base_dot", "threshold": 5}]
    },
    "time": {"end": 1.2, "steps": 120000},
    "sweep": {"scheme": ["variational-euler", "moreau"]},
    "observe": {"peak": {"max": "roof"}}
  })json";
  const Result result = run_study(isolated);
  for (const std::size_t point : {0, 1})
    EXPECT_NEAR(observed(result, "peak/mean", point), 0.85, 2e-3);
  EXPECT_TRUE(refuses(
      [&] {
        run_study(isolated, {{"sweep", "{}"}, {"scheme", "newmark"}});
      },
      {"without laws", "moreau"}));
}

TEST(Springs, RefuseWhatIsNotPossible) {
  const auto is_refused = [](const std::string& key, const std::string& value, const Words& words) {
    return refuses([&] { check(make_study(thrown_mass, {{key, value}})); }, words);
  };
  const auto spring = [](const std::string& rest) {
    return R"([{"name": "s", "stiffness": 1, "yield": 1, )" + rest + "}]";
  };
  EXPECT_TRUE(is_refused("Y", "-1", {"springs[0].yield", "positive"}));
  EXPECT_TRUE(is_refused("scheme", "implicit-euler", {"springs", "newmark"}));
  EXPECT_TRUE(is_refused("observe.f", "force(q)", {"no spring is called"}));
  for (const auto& [rest, word] : std::vector<std::pair<std::string, std::string>>{
           {R"("on": "x_dot", "rule": "bilinear")", "only on the coordinates"},
           {R"("on": "x", "rule": "bilinear", "hardening": 5)", "hardening"},
           {R"("on": "x", "rule": "flag", "beta": 1.5)", "from 0 to 1"},
           {R"("on": "x", "rule": "flag", "beta": 1, "pinch": [1, 1])", "pinch"},
           {R"("on": "x", "rule": "peak-oriented", "pinch": 0.5)", "two factors"},
           {R"("on": "x", "rule": "bouc-wen", "gamma": -0.5)", "saturates"}})
    EXPECT_TRUE(is_refused("model.springs", spring(rest), {word})) << rest;
  EXPECT_TRUE(
      mentions(check(make_study(thrown_mass, {{"scheme", "baoab"}, {"time.steps", "4"}})).json,
               {"stiff-springs"}));
}

}  // namespace
}  // namespace stiction::test
