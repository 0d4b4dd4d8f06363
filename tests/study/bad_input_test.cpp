// A fault in a study is refused with the file, the key and a remedy.
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

Verdict text_refused(std::string_view text, Words words) {
  words.emplace_back("study.json: ");
  return refuses([&] { check(make_study(text)); }, words);
}

Verdict laws_refused(const std::string& laws, const Words& words) {
  return refused("model.laws", "[" + laws + "]", words);
}

TEST(BadInput, TheUnchangedStudyIsSound) { EXPECT_TRUE(accepted({})); }

TEST(BadInput, TextThatIsNoStudy) {
  EXPECT_TRUE(text_refused("", {"not valid JSON"}));
  EXPECT_TRUE(text_refused("{\n  \"paths\": 3,\n}", {"line 3", "none after the last"}));
  EXPECT_TRUE(text_refused("{\"model\": \"\xff\"}", {"UTF-8"}));
  EXPECT_TRUE(text_refused(R"({"paths": 1e999})", {"1e999"}));
  EXPECT_TRUE(text_refused("[1, 2]", {"one object", "stiction example"}));
  EXPECT_TRUE(text_refused("{}", {"\"model\" is missing"}));
  EXPECT_TRUE(text_refused(R"({"format": 99, "study": {}})", {"format 99", "newer"}));
}

TEST(BadInput, UnknownAndRepeatedKeys) {
  EXPECT_TRUE(text_refused(R"({"modle": {}})", {"modle", "Did you mean \"model\"?"}));
  EXPECT_TRUE(text_refused(R"({"time": {"end": 1, "end": 2}})", {"time.end", "repeated"}));
  EXPECT_TRUE(refused("time.burnin", "1", {"time.burnin", "Did you mean \"burn_in\"?"}));
  EXPECT_TRUE(refused("model.inital", "{}", {"model.inital", "Did you mean \"initial\"?"}));
  EXPECT_TRUE(refused("model.laws.0.treshold", "1", {"model.laws[0].treshold", "\"threshold\"?"}));
  EXPECT_TRUE(refused("converge.level", "3", {"converge.level", "Did you mean \"levels\"?"}));
  EXPECT_TRUE(
      refused("scheme", R"({"name": "euler", "order": 2})", {"scheme.order", "unknown key"}));
}

TEST(BadInput, HabitsFromElsewhereGetTheirOwnRemedy) {
  EXPECT_TRUE(refused("observe.a", "max(abs(x))", {R"({"max": )"}));
  EXPECT_TRUE(refused("observe.a", "mean(x)", {"the value itself"}));
  EXPECT_TRUE(refused("model.equations.0", "x' = v", {"dx = v*dt"}));
  EXPECT_TRUE(refused("model.equations.0", "dx = v*dB", {"begins with dW"}));
  EXPECT_TRUE(refused("model.equations.0", "dx = v*dW(t)", {"Leave out the (t)"}));
  EXPECT_TRUE(refused("model.constraints", R"([{"level": "x^2 = 1"}])", {"a - b"}));
  EXPECT_TRUE(refused("initial.x", "2", {"model.initial"}));
  EXPECT_TRUE(refused("k", "[1, 2]", {"sweep"}));
}

TEST(BadInput, UnknownChoices) {
  EXPECT_TRUE(refused("scheme", "eular", {"scheme:", "Did you mean \"euler\"?"}));
  EXPECT_TRUE(refused("precision", "half", {"precision:", "double", "single"}));
  EXPECT_TRUE(refused("noise", "own", {"noise:", "shared", "independent"}));
  EXPECT_TRUE(refused("model.type", "pde", {"model.type:", "sde"}));
  EXPECT_TRUE(refused("model.calculus", "stratonovitch", {"model.calculus:", "\"stratonovich\"?"}));
  EXPECT_TRUE(refused("model.laws.0.law", "fiction", {"model.laws[0].law:", "\"friction\"?"}));
}

TEST(BadInput, WrongTypes) {
  EXPECT_TRUE(refused("paths", "many", {"paths:", "wrong type", "a number"}));
  EXPECT_TRUE(refused("time", "3", {"time:", "wrong type", "an object"}));
  EXPECT_TRUE(refused("model.laws", "{}", {"model.laws:", "wrong type", "a list"}));
  EXPECT_TRUE(refused("model.equations", "[7]", {"model.equations[0]:", "wrong type", "text"}));
  EXPECT_TRUE(refused("model.project_initial", "1", {"model.project_initial:", "true or false"}));
  EXPECT_TRUE(refused("mass", "null", {"model.parameters.mass:", "wrong type", "an expression"}));
  EXPECT_TRUE(refused("sweep.k", "3", {"sweep.k:", "wrong type", "a list"}));
}

TEST(BadInput, ImpossibleCounts) {
  for (const char* count : {"0", "-4", "2.5"}) {
    for (const std::string key : {"paths", "time.steps", "converge.levels"}) {
      EXPECT_TRUE(refused(key, count, {key + ":", count, "whole number from 1"}));
    }
  }
  EXPECT_TRUE(refused("seed", "-1", {"seed:", "whole number from 0"}));
  EXPECT_TRUE(refused("seed", "1e19", {"seed:", "whole number"}));
  EXPECT_TRUE(accepted({{"seed", "18446744073709551615"}}));
}

TEST(BadInput, ImpossibleTimes) {
  EXPECT_TRUE(refused("time.start", "2", {"time.end:", "after the start"}));
  EXPECT_TRUE(refused("time.end", "1/0", {"time.end:", "finite"}));
  EXPECT_TRUE(refused("time.end", "x", {"time.end, column 1", "Use parameters"}));
  EXPECT_TRUE(refused("time.step", "-0.1", {"time.step:", "positive"}));
  EXPECT_TRUE(refused("time.burn_in", "3", {"time.burn_in:", "earlier"}));
  EXPECT_TRUE(refused("time", R"({"grid": [0, 2], "steps": 8})", {"time:", "Keep one"}));
  EXPECT_TRUE(refused("time", R"({"end": 1})", {"time:", "Add one of"}));
  EXPECT_TRUE(refused("time", R"({"grid": [0, 2, 2]})", {"time.grid[2]:", "rising"}));
  EXPECT_TRUE(refused("time", R"({"grid": [0]})", {"time.grid:", "at least two"}));
  EXPECT_TRUE(refused("time", R"({"grid": [0, 1], "end": 2})", {"time.end:", "agree"}));
  EXPECT_TRUE(refused({{"time.start", "1e15"}, {"time.end", "1e15 + 1"}}, {"time:", "rounding"}));
  EXPECT_TRUE(refused({{"k", "uniform(1, 2)"}, {"time.end", "k"}}, {"time.end", "is random"}));
}

TEST(BadInput, Names) {
  for (const std::string name : {"t", "dt", "dW2", "step", "steps", "scheme", "start"}) {
    EXPECT_TRUE(refused("model.define." + name, "1", {"model.define." + name, "reserved"}));
  }
  EXPECT_TRUE(refused("model.define.k", "1", {"model.define.k", "already", "parameter"}));
  EXPECT_TRUE(
      refused("model.equations.1", "dx = dW", {"model.equations[1]", "already", "variable"}));
  EXPECT_TRUE(refused("model.equations", "[]", {"model.equations:", "at least one"}));
  EXPECT_TRUE(refused({{"k", "mass"}, {"mass", "2*k"}}, {"circle", "k -> mass"}));
  EXPECT_TRUE(refused("model.define.unused", "1 +", {"model.define.unused, column 4"}));
  EXPECT_TRUE(refused({{"model.define.f(r)", "f(r)"}, {"stop", "f(x)"}}, {"circle"}));
}

TEST(BadInput, ParametersAndStarts) {
  EXPECT_TRUE(refused("k", "2*t", {"model.parameters.k, column 3", "\"define\""}));
  EXPECT_TRUE(refused("k", "sqrt(-mass)", {"model.parameters.k:", "must be a number"}));
  EXPECT_TRUE(refused("k", "normal(0, -1)", {"model.parameters.k:", "negative"}));
  EXPECT_TRUE(refused("k", "uniform(2, 1)", {"model.parameters.k:", "Swap"}));
  EXPECT_TRUE(refused("model.initial.y", "1", {"model.initial.y:", "not a variable"}));
  EXPECT_TRUE(refused("model.initial.x", "1/0", {"model.initial.x:", "finite"}));
  EXPECT_TRUE(refused("model.initial", R"({"x": "v", "v": "x"})", {"model.initial.", "circle"}));
}

TEST(BadInput, LawsThatAreNotMonotone) {
  const std::string key = "model.laws.0.threshold";
  EXPECT_TRUE(refused(key, "mass - k", {"model.laws[0].threshold:", "0 or more", "Found -1"}));
  EXPECT_TRUE(refused(key, "1.1 - t", {"negative", "at t = 1.25"}));
  EXPECT_TRUE(refused({{key, "k"}, {"k", "normal(1, 1)"}}, {"negative", "on path"}));
  EXPECT_TRUE(refused({{key, "k"}, {"sweep.k", "[1, -2]"}}, {"negative", "k = -2"}));
  EXPECT_TRUE(
      laws_refused(R"({"law": "barrier", "on": "x", "strength": -1})", {".strength:", "negative"}));
  EXPECT_TRUE(laws_refused(R"({"law": "graph", "on": "x", "points": [[0, 1], [1, 0]]})",
                           {".points[1]:", "monotone"}));
  EXPECT_TRUE(laws_refused(R"({"law": "monotone", "on": "x", "function": "x^3 - x"})",
                           {".function:", "increasing"}));
}

TEST(BadInput, WallsThatMakeNoSense) {
  EXPECT_TRUE(laws_refused(R"({"law": "box", "on": "x"})", {"model.laws[0]:", "no wall"}));
  EXPECT_TRUE(laws_refused(R"({"law": "box", "on": "x", "lower": 1, "upper": -1})", {"no room"}));
  EXPECT_TRUE(
      laws_refused(R"({"law": "ball", "on": ["x", "v"], "radius": -1})", {".radius:", "negative"}));
  EXPECT_TRUE(laws_refused(R"({"law": "ball", "on": ["x", "v"], "radius": 1, "center": [0]})",
                           {".center:", "Give 2"}));
  EXPECT_TRUE(laws_refused(
      R"({"law": "polyhedron", "on": ["x", "v"], "normals": [[0, 0]], "offsets": [1]})",
      {".normals[0]:", "length"}));
  EXPECT_TRUE(laws_refused(
      R"({"law": "polyhedron", "on": ["x", "v"], "normals": [[1, 0]], "offsets": [1, 2]})",
      {".offsets:", "Give 1"}));
}

TEST(BadInput, AStartOutsideTheWalls) {
  for (const char* law :
       {R"({"law": "box", "on": "x", "lower": 0.5})",
        R"({"law": "ball", "on": ["x", "v"], "radius": 1, "center": [0.8, 0.8]})",
        R"({"law": "polyhedron", "on": ["x", "v"], "normals": [[1, 2]], "offsets": [-1]})",
        R"({"law": "graph", "on": "x", "points": [[1, 0], [1, 1], [2, 3]]})"}) {
    EXPECT_TRUE(laws_refused(law, {"model.laws[0]:", "outside", "project_initial"}));
  }
}

TEST(BadInput, LawsOnTheWrongVariables) {
  EXPECT_TRUE(refused("model.laws.0.on", "k", {"model.laws[0].on:", "not a variable"}));
  EXPECT_TRUE(refused("model.laws.0.on", R"(["v", "v"])", {"model.laws[0].on:", "twice"}));
  EXPECT_TRUE(laws_refused(R"({"law": "friction", "on": "v", "threshold": 1},
                              {"law": "barrier", "on": "v", "strength": 1})",
                           {"model.laws[1]:", "Only a box"}));
  EXPECT_TRUE(laws_refused(R"({"law": "box", "on": "v", "lower": -1},
                              {"law": "friction", "on": ["x", "v"], "threshold": 1})",
                           {"model.laws[0]:", "Only a box"}));
}

TEST(BadInput, Observables) {
  const auto observable_refused = [](const std::string& observable, const Words& words) {
    return refused("observe.seen", observable, words);
  };
  EXPECT_TRUE(refused("observe", "{}", {"observe:", "nothing is observed"}));
  EXPECT_TRUE(observable_refused(R"({"max": "x", "min": "x"})", {"observe.seen:", "one form"}));
  EXPECT_TRUE(observable_refused(R"({"averge": "x"})", {"Did you mean \"average\"?"}));
  EXPECT_TRUE(observable_refused(R"({"value": "x", "from": 1})", {"observe.seen.from:", "at("}));
  EXPECT_TRUE(observable_refused(R"({"max": "x", "from": 5})", {"observe.seen.from:", "earlier"}));
  EXPECT_TRUE(observable_refused(R"({"max": "x", "quantiles": [95]})", {".quantiles[0]:", "0.95"}));
  EXPECT_TRUE(observable_refused(R"({"max": "x", "histogram": {"range": [1, 1], "bins": 3}})",
                                 {".histogram.range:", "a < b"}));
}

TEST(BadInput, Sweeps) {
  EXPECT_TRUE(refused("sweep.mas", "[1]", {"sweep.mas:", "Did you mean \"mass\"?"}));
  EXPECT_TRUE(refused("sweep.k", "[]", {"sweep.k:", "at least one"}));
  EXPECT_TRUE(refused("sweep.k", R"({"from": 0, "to": 1, "count": 3, "log": true})",
                      {"sweep.k:", "same sign"}));
  EXPECT_TRUE(refused("sweep", R"({"steps": [2], "step": [1]})", {"sweep:", "Sweep one"}));
  EXPECT_TRUE(refused({{"time.end", "k"}, {"sweep.k", "[1, -2]"}}, {"time.end:", "k = -2"}));
}

Verdict convergence_refused(const Settings& change, const Words& words) {
  return refuses([&] { converge_study(sound_study, change); }, words);
}

TEST(BadInput, ConvergenceStudies) {
  EXPECT_TRUE(convergence_refused({{"converge.p", "0"}}, {"converge.p:", "above 0"}));
  EXPECT_TRUE(convergence_refused({{"converge.reference.steps", "5000"}},
                                  {"converge.reference.steps:", "512", "multiple"}));
  EXPECT_TRUE(convergence_refused({{"converge.reference.steps", "4096"}, {"converge.exact.x", "0"}},
                                  {"converge:", "one thing only"}));
  EXPECT_TRUE(convergence_refused({{"converge.exact.x", "v"}},
                                  {"converge.exact.x, column 1", "depends on the state"}));
  EXPECT_TRUE(convergence_refused({{"converge.exact.x", "W"}, {"converge.on", "v"}},
                                  {"converge.on:", "Add those variables"}));
  EXPECT_TRUE(convergence_refused({{"converge.exact.x", "W"}, {"stop", "x > 1"}},
                                  {"converge.exact:", "Remove \"stop\""}));
}

TEST(BadInput, Settings) {
  EXPECT_TRUE(refused("mas", "1", {"`set` mas", "Did you mean \"mass\"?"}));
  EXPECT_TRUE(refused("model.laws.1.threshold", "1", {"`set`", "count from 0"}));
  EXPECT_TRUE(refused("time.end.x", "1", {"`set`", "no part \"x\""}));
  EXPECT_TRUE(refused("k", "\xff", {"`set`", "UTF-8"}));
}

}  // namespace
}  // namespace stiction::test
