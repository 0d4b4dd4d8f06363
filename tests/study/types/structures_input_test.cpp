// What the two model types accept, refuse and warn of. Nothing here is compiled.
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr const char* prandtl = R"json({
  "model": {"type": "prandtl", "parameters": {"n": 3, "m": 2}, "mass": "m", "force": "cos(t)",
            "elements": [{"stiffness": 4, "threshold": "i/n for i in 1..n"}]},
  "time": {"end": 1, "steps": 1000}})json";

constexpr const char* chain = R"json({
  "model": {"type": "chain", "parameters": {"n": 3, "m": 0}, "stiffness": 2,
            "thresholds": "0.5 for i in 1..n", "masses": "m"},
  "time": {"end": 1, "steps": 1000}})json";

Verdict is_refused(const char* study, const Settings& settings, const Words& words) {
  return refuses([&] { check(make_study(study, settings)); }, words);
}

Verdict is_read(const char* study, const Settings& settings, const Words& words) {
  return mentions(check(make_study(study, settings)).text, words);
}

std::string warnings(const char* study, const Settings& settings) {
  return json_at(check(make_study(study, settings)).json, "/warnings");
}

TEST(PrandtlInput, ListsAndLoopsStandForSeveralElements) {
  EXPECT_TRUE(is_read(prandtl, {}, {"x, v, u1, u2, u3\n", "element3", "threshold 3/n"}));
  EXPECT_TRUE(is_read(prandtl, {{"model.elements", "[]"}}, {"x, v\n"}));
  EXPECT_TRUE(is_read(prandtl, {{"n", "256"}}, {"u256"}));
  EXPECT_TRUE(is_read(
      prandtl,
      {{"model.elements",
        R"([{"stiffness": [5, 6], "threshold": 7}, {"stiffness": 8, "threshold": 9, "dashpot": 3}])"}},
      {"u2, stiffness 6, threshold 7", "du2 = v*dt", "du3 = (v - 8*u3/3)*dt"}));
}

TEST(PrandtlInput, ImpossibleElementsAreRefused) {
  EXPECT_TRUE(is_refused(prandtl, {{"m", "0"}}, {"model.mass", "positive"}));
  EXPECT_TRUE(is_refused(prandtl, {{"sweep.m", "[1, -2]"}}, {"model.mass", "m = -2"}));
  EXPECT_TRUE(is_refused(prandtl, {{"model.elements.0.stiffness", "[1, 0, 1]"}},
                         {"elements[0].stiffness[1]", "positive"}));
  EXPECT_TRUE(is_refused(prandtl, {{"model.elements.0.threshold", "0.5 - t"}},
                         {"elements[0].threshold", "negative", "t = 0.5"}));
  EXPECT_TRUE(is_refused(prandtl, {{"model.elements.0.dashpot", "0"}}, {"dashpot", "positive"}));
  EXPECT_TRUE(
      is_refused(prandtl, {{"model.elements.0.stiffness", "[1, 2]"}}, {"3 values", "2 in"}));
  EXPECT_TRUE(is_refused(prandtl, {{"model.elements.0.treshold", "1"}}, {"\"threshold\"?"}));
  EXPECT_TRUE(is_refused(prandtl, {{"n", "257"}}, {"model.elements", "limit of 256"}));
  EXPECT_TRUE(is_refused(prandtl, {{"model.initial.u2", "0.17"}}, {"\"u2\"", "project_initial"}));
  EXPECT_TRUE(is_read(prandtl, {{"model.initial.u2", "-1/6"}}, {"valid"}));
  EXPECT_TRUE(is_refused(prandtl, {{"model.force", "dissipated"}}, {"model.force", "dissipated"}));
  EXPECT_TRUE(
      is_refused(prandtl, {{"model.damping", "restoring"}}, {"model.damping", "restoring"}));
}

TEST(ChainInput, TheMassesChooseTheRegime) {
  EXPECT_TRUE(
      is_read(chain, {}, {"x1, x2, x3\n", "massless: equilibrium of x1 to x3", "end at 0"}));
  EXPECT_TRUE(is_read(chain, {{"model.masses", R"(["0 for i in 2..n", 4])"}},
                      {"x1, x2, x3, v3\n", "end at x3", "site3: friction on v3"}));
  EXPECT_TRUE(is_read(chain, {{"m", "4"}}, {"x1, x2, x3, v1, v2, v3\n"}));
  EXPECT_TRUE(is_read(chain, {{"sweep.m", "[0, 1, 2]"}}, {"shown here: m = 0"}));
  EXPECT_TRUE(is_read(chain, {{"n", "1"}}, {"x1\n"}));
  EXPECT_TRUE(is_read(chain, {{"n", "128"}}, {"x128"}));
  for (const char* masses : {"[1, 0, 0]", "[0, 1, 1]", "[1, 1, 0]", "[0, 1, 0]"}) {
    EXPECT_TRUE(is_refused(chain, {{"model.masses", masses}}, {"model.masses", "only the last"}));
  }
  EXPECT_TRUE(is_refused(chain, {{"m", "-1"}}, {"model.masses", "positive", "-1"}));
  EXPECT_TRUE(is_refused(chain, {{"sweep.m", "[1, 0]"}}, {"model.masses", "begin with it"}));
}

TEST(ChainInput, ListsMustFitTheSites) {
  EXPECT_TRUE(is_refused(chain, {{"model.stiffness", "[1, 2, 3]"}},
                         {"model.stiffness", "3 values", "3 sites", "Give 4"}));
  for (const std::string key : {"model.masses", "model.forces", "model.noise"}) {
    EXPECT_TRUE(is_refused(chain, {{key, "[1, 2]"}}, {key, "2 values", "Give 3"}));
    EXPECT_TRUE(is_refused(chain, {{key, "[1]"}}, {key, "Give 3"}));
    EXPECT_TRUE(is_refused(chain, {{key, "[[1, 2, 3]]"}}, {key + "[0]", "wrong type"}));
  }
  EXPECT_TRUE(is_refused(chain, {{"n", "129"}}, {"129 sites", "limit of 128"}));
  for (const char* end : {"free", "0", "{}", R"({"force": 0, "displacement": 0})"}) {
    EXPECT_TRUE(is_refused(chain, {{"model.end", end}}, {"model.end", R"({"force": 0})"}));
  }
  EXPECT_TRUE(is_refused(chain, {{"model.end.forse", "1"}}, {"\"force\"?"}));
}

TEST(ChainInput, MasslessSitesMustHaveAnEquilibrium) {
  EXPECT_TRUE(
      is_refused(chain, {{"model.stiffness", "[1, -2, 1, 1]"}}, {"stiffness[1]", "negative"}));
  EXPECT_TRUE(
      is_refused(chain, {{"model.thresholds", "[1, 1, -1]"}}, {"thresholds[2]", "negative"}));
  EXPECT_TRUE(is_refused(chain, {{"model.stiffness", "[1, 0, 1, 0]"}}, {"tied to nothing"}));
  const Settings loose{{"model.stiffness", "[0, 1, 1, 1]"}, {"model.end.force", "0"}};
  EXPECT_TRUE(is_refused(chain, loose, {"model.stiffness", "tied to nothing"}));
  EXPECT_TRUE(is_read(chain, {loose[0]}, {"valid"}));
  EXPECT_TRUE(is_read(chain, {loose[0], loose[1], {"m", "1"}}, {"valid"}));
  EXPECT_TRUE(is_refused(chain, {{"model.forces", R"([0, "-x2", 0])"}}, {"site 2 has no mass"}));
  EXPECT_TRUE(is_read(chain, {{"model.forces", "-v[i] for i in 1..n"}, {"m", "1"}}, {"valid"}));
  EXPECT_TRUE(is_refused(
      chain,
      {{"model.stiffness", "[1, 1, 1, 0]"}, {"model.end.force", "t"}, {"observe.end", "tip"}},
      {"model.stiffness", "tip"}));
}

TEST(ChainInput, MasslessSitesMustStartWithinTheirThresholds) {
  EXPECT_TRUE(is_refused(chain, {{"model.forces", R"json([0, "0.6*cos(t)", 0])json"}},
                         {"site 2", "project_initial", "0.6"}));
  EXPECT_TRUE(
      is_refused(chain, {{"model.end.displacement", "t"}, {"time.start", "0.3"}}, {"site 3"}));
  EXPECT_TRUE(is_refused(chain, {{"model.initial.x1", "0.13"}}, {"site 1", "-0.52"}));
  EXPECT_TRUE(is_read(chain, {{"model.initial.x1", "0.125"}}, {"valid"}));
  EXPECT_TRUE(is_read(
      chain, {{"model.initial", R"({"x[i] for i in 1..n": "0.1*i"})"}, {"model.end.force", "-0.7"}},
      {"valid"}));
  EXPECT_TRUE(
      is_read(chain, {{"model.initial.x1", "9"}, {"model.project_initial", "true"}}, {"valid"}));
}

TEST(StructureInput, AModelWithNoTypeIsToldItsOwn) {
  EXPECT_TRUE(is_refused(chain, {{".model", R"({"elements": []})"}}, {R"("type": "prandtl")"}));
  EXPECT_TRUE(is_refused(chain, {{".model", R"({"thresholds": [1]})"}}, {R"("type": "chain")"}));
}

TEST(StructureInput, AStepLongerThanARelaxationTimeWarns) {
  EXPECT_EQ(warnings(prandtl, {}), "[]");
  EXPECT_TRUE(mentions(warnings(prandtl, {{"model.elements.0.dashpot", "0.003"}}), {"relaxation"}));
}

}  // namespace
}  // namespace stiction::test
