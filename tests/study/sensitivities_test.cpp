// Sensitivities against closed forms and against central differences under shared noise.
#include <fmt/core.h>

#include <cmath>

#include "host/api/internals.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

// `key` sets the value that `name` stands for. Few paths have a kink within so small a change.
void expect_differences(std::string_view study, const std::string& name, const std::string& key,
                        double value, const Words& observables, const Settings& settings = {}) {
  constexpr double change = 1e-7;
  const auto at = [&](double shifted) {
    Settings all = settings;
    all.emplace_back(key, fmt::format("{}", shifted));
    return run_study(study, all);
  };
  const Result middle = at(value);
  const Result above = at(value + change);
  const Result below = at(value - change);
  EXPECT_EQ(figure(middle, "failed"), 0);
  for (const std::string& observable : observables) {
    const double difference =
        (observed(above, observable + "/mean") - observed(below, observable + "/mean")) /
        (2 * change);
    EXPECT_GT(std::abs(difference), 1e-4) << observable << " for " << name;
    EXPECT_NEAR(observed(middle, observable + "/sensitivities/" + name + "/mean"), difference,
                1e-5 * (1 + std::abs(difference)))
        << observable << " for " << name;
  }
}

constexpr std::string_view growth = R"json({
  "model": {
    "parameters": {"mu": 0.3, "sigma": 0.4, "x0": 2, "t0": 0.5},
    "equations": ["dx = mu*x*dt + sigma*x*dW"],
    "initial": {"x": "x0"}
  },
  "time": {"start": 0.5, "end": 2, "steps": 12},
  "paths": 20000,
  "observe": {"x": "x", "square": "x^2", "early": "at(x, 1)"},
  "sensitivities": ["mu", "sigma", "x", "start"]
})json";

TEST(Sensitivities, MatchTheMomentsOfEulersScheme) {
  const Result result = run_study(growth);
  const auto has = [&](const std::string& observable, const std::string& name, double expected) {
    const std::string pointer = observable + "/sensitivities/" + name;
    return within_errors(observed(result, pointer + "/mean"), expected,
                         observed(result, pointer + "/stderr"));
  };
  constexpr double h = 0.125;
  const double factor = 1 + 0.3 * h;
  const double square = factor * factor + 0.16 * h;
  EXPECT_TRUE(has("x", "mu", 2 * 12 * h * std::pow(factor, 11)));
  EXPECT_TRUE(has("x", "sigma", 0));
  EXPECT_TRUE(has("x", "x", std::pow(factor, 12)));
  EXPECT_TRUE(has("square", "sigma", 4 * 12 * std::pow(square, 11) * 0.8 * h));
  EXPECT_TRUE(has("square", "start", -4 * std::pow(square, 11) * (0.6 * factor + 0.16)));
  EXPECT_TRUE(has("early", "start", -2 * 0.3 * std::pow(factor, 3)));
  EXPECT_TRUE(mentions(result.text(), {"with respect to", "sigma"}));
  EXPECT_TRUE(mentions(result.csv(), {"d(square)/d(start)"}));
}

TEST(Sensitivities, LeaveTheValuesAsTheyAre) {
  EXPECT_EQ(json_at(run_study(growth).json(), "/results/0/observables/square/series"),
            json_at(run_study(growth, {{"sensitivities", "[]"}}).json(),
                    "/results/0/observables/square/series"));
}

TEST(Sensitivities, FollowTheStartOfAnOdeAcrossAJumpInTime) {
  constexpr std::string_view switched = R"json({
    "model": {"equations": ["dx = (if(t < 1, 2, 0.5)*x + t)*dt"], "initial": {"x": 3}},
    "time": {"start": 0.25, "end": 1.5, "steps": 50000},
    "sensitivities": ["start"]
  })json";
  EXPECT_NEAR(observed(run_study(switched), "x/sensitivities/start/mean"), -6.25 * std::exp(1.75),
              4e-3);
}

TEST(Sensitivities, PassThroughFrictionWallsAndTrackers) {
  constexpr std::string_view sliding = R"json({
    "model": {
      "parameters": {"alpha": 0.6, "wall": 0.4, "k": "normal(k0, 0.1)", "k0": 1.7, "t0": 0},
      "equations": ["dx = v*dt + 0.3*dW2", "dv = (cos(k0*t) - k*x - 5*max(0, -x)^2)*dt + 0.8*dW1"],
      "laws": [{"law": "friction", "name": "floor", "on": "v", "threshold": "alpha"},
               {"law": "box", "on": "x", "upper": "wall"}]
    },
    "time": {"start": "t0", "end": 2, "steps": 50},
    "paths": 300,
    "observe": {"x": "x", "low": {"min": "x"}, "speed": {"average": "abs(v)"}, "grip": "variation(floor)"},
    "sensitivities": ["alpha", "wall", "k", "k0", "start"]
  })json";
  const Words all{"x", "low", "speed", "grip"};
  expect_differences(sliding, "alpha", "alpha", 0.6, all);
  expect_differences(sliding, "wall", "wall", 0.4, all);
  expect_differences(sliding, "k0", "k0", 1.7, all);
  expect_differences(sliding, "start", "t0", 0, all);
}

TEST(Sensitivities, PassThroughTheOtherLawsAndFunctions) {
  constexpr std::string_view many = R"json({
    "model": {
      "parameters": {"p": 0.7},
      "inputs": {"ag": {"filter": "kanai-tajimi", "S0": "p/50", "omega": "5*p", "zeta": 0.4}},
      "equations": ["da = dW1", "db = dW2", "dc = dW1", "de = dW2", "df = dW1", "dg = ag*dt + dW2", "dm = dW1",
                    "dr = (p - r)*dt + 2*sqrt(r)*dW2"],
      "laws": [{"law": "ball", "on": ["a", "b"], "radius": "p"},
               {"law": "polyhedron", "on": ["c", "e"], "normals": [[1, "p"], [-1, 2]], "offsets": [0.1, "p/4"]},
               {"law": "barrier", "on": "f", "strength": "p"},
               {"law": "graph", "on": "g", "points": [[-1, -2], [0, "-p"], [0, "p"], [1, 3]]},
               {"law": "monotone", "on": "m", "function": "p*m^3 + m"}, {"law": "box", "on": "m", "upper": "p/3"},
               {"law": "box", "on": "r", "lower": 0}],
      "initial": {"f": 0.5, "r": 0.3}
    },
    "time": {"end": 1, "steps": 8},
    "paths": 200,
    "observe": {"ball": "a^2", "corner": "c + e", "f": "f", "graph": "g^2", "m": "m", "r": "r",
                "functions": "tan(a) + asin(a) + 2*acos(b) + atan(c) + sinh(a) + cosh(b) + tanh(e) + erf(c) + log(f) + exp(m) + sin(g) + cos(g) + f^p + atan2(c, 1 + f^2)"},
    "sensitivities": ["p"]
  })json";
  expect_differences(many, "p", "p", 0.7, {"ball", "corner", "f", "graph", "m", "functions"});
  EXPECT_TRUE(std::isfinite(observed(run_study(many), "r/sensitivities/p/mean")));
}

TEST(Sensitivities, PassThroughAConstraint) {
  constexpr std::string_view on_ellipse = R"json({
    "model": {
      "type": "mechanical", "coordinates": ["x", "y"], "parameters": {"a": 1.4, "T": 0.6},
      "mass": [2, 0.7], "potential": "3*y", "damping": 0.5, "temperature": "T",
      "constraints": [{"level": "x^2/a^2 + y^2 - 1"}], "initial": {"x": "a"}
    },
    "time": {"end": 1, "steps": 40},
    "paths": 200,
    "observe": {"y": "y", "energy": "energy"},
    "sensitivities": ["a", "T"]
  })json";
  expect_differences(on_ellipse, "a", "a", 1.4, {"y", "energy"});
  expect_differences(on_ellipse, "T", "T", 0.6, {"y", "energy"});
}

// Whether any observable is known to need a finite difference.
bool is_known_to_jump(Settings change) {
  change.emplace_back("sensitivities", R"(["k"])");
  const Study study = make_study(sound_study, change);
  const study::Study checked = checked_study(study, Command::Run);
  return std::ranges::any_of(checked.variants[0].model.observation.observables,
                             &model::Observable::jumps);
}

TEST(Sensitivities, AreNotPathwiseWhereAPathJumps) {
  for (const char* observable : {"x > 0", "x*(x > 400)", R"({"average": "v == 0"})", "floor(x)",
                                 "atan2(v, x)", R"({"first_time": "x > 1"})"}) {
    EXPECT_TRUE(is_known_to_jump({{"observe.a", observable}})) << observable;
  }
  EXPECT_TRUE(is_known_to_jump({{"stop", "x > 1"}}));
  EXPECT_TRUE(is_known_to_jump({{"model.laws.0.threshold", "if(v == 0, 2, 1)"}}));
  for (const std::string force :
       {"sign(v)", "if(t < k/2, 1, 0)", "v/abs(v)", "v/sqrt(v^2)", "max(v, 0)/v"}) {
    EXPECT_TRUE(is_known_to_jump({{"model.equations.1", "dv = -k*" + force + "*dt + dW"}}))
        << force;
  }
  EXPECT_TRUE(is_known_to_jump(
      {{"sweep.mass", "[0, 1]"}, {"model.equations.1", "dv = (k - mass*sign(v))*dt + dW"}}));
}

TEST(Sensitivities, ArePathwiseWhereAChoiceIsContinuousOrDoesNotMove) {
  for (const std::string equation :
       {"dv = -if(x > k, x - k, 0)*dt + dW", "dv = -k*v^2*sign(v)*dt + dW",
        "dv = if(t < 1, k, 0)*dt + dW", "dv = -k*v/(0.1 + abs(v))*dt + dW"}) {
    EXPECT_FALSE(is_known_to_jump({{"model.equations.1", equation}})) << equation;
  }
}

TEST(Sensitivities, AreRefusedForAValueThatFixesTheGrid) {
  EXPECT_TRUE(refused({{"time.end", "k"}, {"sensitivities", "k"}},
                      {"sensitivities", "fixed before the run", "Sweep"}));
}

constexpr std::string_view bowl = R"json({
  "model": {"type": "mechanical", "parameters": {"push": 0, "mu": 0}, "coordinates": ["x", "y"],
            "mass": 3, "surface_friction": "mu",
            "potential": "3*9.8*y - push*x", "constraints": [{"sphere": ["x", "y"], "radius": 2}],
            "initial": {"y": -2}},
  "time": {"end": 2, "steps": 4000}, "scheme": "geodesic", "sensitivities": ["push"]
})json";

TEST(Sensitivities, OfAMassAtRestVanishOnlyIfFrictionHoldsIt) {
  const double omega = std::sqrt(9.8 / 2);
  const std::string slope = "x/sensitivities/push/mean";
  EXPECT_NEAR(observed(run_study(bowl), slope), (1 - std::cos(2 * omega)) / (3 * omega * omega),
              2e-4);
  EXPECT_EQ(observed(run_study(bowl, {{"mu", "0.1"}}), slope), 0);
}

TEST(Sensitivities, NameWhatIsUnknownOrRepeated) {
  EXPECT_TRUE(refused("sensitivities", R"(["mas"])", {"mas", "mass"}));
  EXPECT_TRUE(refused("sensitivities", R"(["k", "k"])", {"twice"}));
}

}  // namespace
}  // namespace stiction::test
