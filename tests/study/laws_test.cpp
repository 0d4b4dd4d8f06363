// Laws inside a model: when their coefficients are taken, their sums, and what each one adds.
#include <algorithm>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

TEST(Friction, StopsAtTheRightTimeAndThenHoldsExactly) {
  constexpr std::string_view sliding = R"json({
    "model": {
      "parameters": {"force": 0.5, "grip": 1, "v0": 1},
      "equations": ["dv = force*dt"], "initial": {"v": "v0"},
      "laws": [{"law": "friction", "name": "floor", "on": "v", "threshold": "grip"}]
    },
    "time": {"end": 3, "steps": 192},
    "observe": {"rest": {"first_time": "v == 0"}, "creep": {"max": "abs(v)", "from": 2},
                "holding": "reaction(floor, v)", "lost": "impulse(floor, v)",
                "weakest": {"min": "reaction(floor, v)"}, "usual": {"average": "reaction(floor, v)"}}
  })json";
  const Result unit = run_study(sliding);
  EXPECT_EQ(observed(unit, "rest/mean"), 2);
  EXPECT_EQ(observed(unit, "creep/mean"), 0);
  const Result other = run_study(sliding, {{"force", "0.75"}, {"grip", "2.25"}, {"v0", "-4.5"}});
  EXPECT_EQ(observed(other, "rest/mean"), 1.5);
  EXPECT_EQ(observed(other, "creep/mean"), 0);
  EXPECT_EQ(observed(other, "holding/mean"), -0.75);
  EXPECT_EQ(observed(other, "lost/mean"), 4.5 - 0.75 * 3);

  // No step leads to the start, so the reaction there is no part of its minimum or its average.
  const Result moving = run_study(sliding, {{"grip", "2.25"}, {"v0", "-50"}});
  EXPECT_EQ(observed(moving, "weakest/mean"), 2.25);
  EXPECT_EQ(observed(moving, "usual/mean"), 2.25);
}

// One step of 0.5, from t = 2.
TEST(Laws, TakeTheTimeAtTheEndOfAStepAndTheStateAtItsStart) {
  const Result result = run_study(R"json({
    "model": {
      "equations": ["dload = 10*dt", "da = t*dt", "db = 0", "dc = 0", "dp = 6*dt", "dq = 8*dt"],
      "laws": [{"law": "friction", "on": "a", "threshold": "load*t"},
               {"law": "box", "on": "b", "lower": "3*(t - 2)"},
               {"law": "monotone", "on": "c", "function": "load*c + t"},
               {"law": "friction", "name": "disc", "on": ["p", "q"], "threshold": "2*load"}],
      "initial": {"load": 3, "a": 20, "c": 7}
    },
    "time": {"start": 2, "end": 2.5, "steps": 1},
    "observe": {"a": "a", "b": "b", "c": "c", "p": "p", "q": "q",
                "length": "variation(disc)", "force": "reaction(disc, q)"}
  })json");
  EXPECT_DOUBLE_EQ(observed(result, "a/mean"), 20 + 0.5 * 2 - 0.5 * 3 * 2.5);
  EXPECT_DOUBLE_EQ(observed(result, "b/mean"), 1.5);
  EXPECT_DOUBLE_EQ(observed(result, "c/mean"), (7 - 0.5 * 2.5) / (1 + 0.5 * 3));
  // A threshold is raised by four last places.
  EXPECT_NEAR(observed(result, "p/mean"), 3 * 0.4, 1e-14);
  EXPECT_NEAR(observed(result, "q/mean"), 4 * 0.4, 1e-14);
  EXPECT_NEAR(observed(result, "length/mean"), 3, 1e-14);
  EXPECT_NEAR(observed(result, "force/mean"), -6 * 0.8, 1e-14);
}

// Four variables feel the same push and the same walls, each with another law.
constexpr std::string_view sums = R"json({
  "model": {
    "parameters": {"push": 0.3, "sigma": 2},
    "equations": ["dx[i] = push*dt + sigma*dW for i in 0..4"],
    "laws": [
      {"law": "box", "name": "wall", "on": ["x[1..4]"], "lower": -0.4, "upper": 0.7},
      {"law": "friction", "name": "own1", "on": "x1", "threshold": 1.5},
      {"law": "barrier", "name": "own2", "on": "x2", "strength": 0.2},
      {"law": "graph", "name": "own3", "on": "x3", "points": [[-1, -4], [0, -1], [0, 2], [1, 5]]},
      {"law": "monotone", "name": "own4", "on": "x4", "function": "4*x4^3 + x4"}
    ],
    "initial": {"x[i] for i in 0..4": 0.25}
  },
  "time": {"end": 4, "steps": 32},
  "paths": 40,
  "observe": {
    "wall[i] for i in 1..4": "reaction(wall, x[i])",
    "force1": "reaction(own1, x1)", "force2": "reaction(own2, x2)",
    "force3": "reaction(own3, x3)", "force4": "reaction(own4, x4)",
    "walled": "impulse(wall, x1)", "rubbed": "impulse(own1, x1)", "wear": "variation(own1)"
  }
})json";
constexpr double one_step = 0.125;

// The least and the greatest value of each variable's own law at x.
std::pair<double, double> law_at(int variable, double x) {
  switch (variable) {
    case 1: return {x > 0 ? 1.5 : -1.5, x < 0 ? -1.5 : 1.5};
    case 2: return {-0.2 / x, -0.2 / x};
    case 3: return {3 * x + (x > 0 ? 2 : -1), 3 * x + (x < 0 ? -1 : 2)};
    default: return {4 * x * x * x + x, 4 * x * x * x + x};
  }
}

TEST(SumsOfLaws, SatisfyTheirInclusionWithEachLawsOwnShare) {
  const Csv saved = saved_paths(sums, 40);
  const Values t = saved.numbers("t");
  const Values free = saved.numbers("x0");
  for (int variable = 1; variable <= 4; ++variable) {
    SCOPED_TRACE(variable);
    const Values x = saved.numbers("x" + std::to_string(variable));
    const Values wall = saved.numbers("wall" + std::to_string(variable));
    const Values force = saved.numbers("force" + std::to_string(variable));
    for (std::size_t i = 0; i < t.size(); ++i) {
      if (t[i] == 0) continue;
      const auto [least, greatest] = law_at(variable, x[i]);
      ASSERT_NEAR(x[i] - x[i - 1], free[i] - free[i - 1] + one_step * (wall[i] + force[i]), 1e-13);
      ASSERT_TRUE(x[i] >= -0.4 && x[i] <= 0.7) << x[i];
      ASSERT_NEAR(-force[i], std::clamp(-force[i], least, greatest), 1e-12) << x[i];
      ASSERT_TRUE(wall[i] <= 0 || x[i] == -0.4) << wall[i] << " at " << x[i];
      ASSERT_TRUE(wall[i] >= 0 || x[i] == 0.7) << wall[i] << " at " << x[i];
    }
    EXPECT_GT(std::count(x.begin(), x.end(), 0.7), 20);
  }
}

TEST(SumsOfLaws, AddTheirReactionsIntoImpulseAndVariation) {
  const Csv saved = saved_paths(sums, 40);
  const std::vector<Values> walls = saved.by_path("wall1");
  const std::vector<Values> forces = saved.by_path("force1");
  const Values walled = last_of_each(saved.by_path("walled"));
  const Values rubbed = last_of_each(saved.by_path("rubbed"));
  const Values wear = last_of_each(saved.by_path("wear"));
  ASSERT_EQ(walls.size(), 40U);
  for (std::size_t path = 0; path < walls.size(); ++path) {
    double lengths = 0;
    for (const double force : forces[path]) lengths += one_step * std::abs(force);
    EXPECT_EQ(forces[path][0], 0);
    EXPECT_NEAR(walled[path], one_step * 33 * mean_of(walls[path]), 1e-12);
    EXPECT_NEAR(rubbed[path], one_step * 33 * mean_of(forces[path]), 1e-12);
    EXPECT_NEAR(wear[path], lengths, 1e-12);
  }
}

TEST(SumsOfLaws, LeaveTheWallWhatTheOtherLawCannotHold) {
  const Csv saved = saved_paths(sums, 1, {{"push", "9"}, {"sigma", "0"}});
  for (int variable = 1; variable <= 4; ++variable) {
    const double own = law_at(variable, 0.7).first;
    EXPECT_NEAR(saved.numbers("force" + std::to_string(variable)).back(), -own, 1e-12);
    EXPECT_NEAR(saved.numbers("wall" + std::to_string(variable)).back(), own - 9, 1e-12);
  }
}

TEST(Laws, ProjectAStartOutsideTheirWallsWhenAsked) {
  const Result result = run_study(R"json({
    "model": {
      "equations": ["dx[i] = 0 for i in 1..7"],
      "laws": [{"law": "box", "on": "x1", "upper": 2},
               {"law": "ball", "on": ["x2", "x3"], "radius": 2.5, "center": [1, 0]},
               {"law": "polyhedron", "on": ["x4", "x5"], "normals": [[2, 2], [0, -3]], "offsets": [6, 0]},
               {"law": "ball", "on": "x6", "radius": 0.5, "center": 3},
               {"law": "polyhedron", "on": "x7", "normals": [[-2], [4]], "offsets": [3, 20]}],
      "initial": {"x1": 7, "x2": 7, "x3": 8, "x4": 9, "x5": -1, "x6": 0, "x7": -4},
      "project_initial": true
    },
    "time": {"end": 1, "steps": 1}
  })json");
  const Values nearest{2, 2.5, 2, 3, 0, 2.5, -1.5};
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    EXPECT_NEAR(observed(result, "x" + std::to_string(i + 1) + "/series/mean/0"), nearest[i],
                1e-14);
  }
}

}  // namespace
}  // namespace stiction::test
