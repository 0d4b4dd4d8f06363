// Which studies "check" accepts.
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

constexpr const char* ground_motion = R"json({
  "model": {"inputs": {"a": {"filter": "kanai-tajimi", "S0": 0.01, "omega": 15, "zeta": 0.6}}},
  "time": {"end": 2, "steps": 200}, "paths": 8, "spectrum": {"periods": [0.5, 2]}})json";

TEST(Check, AcceptsAGroundMotionThatOnlySpectrumRuns) {
  EXPECT_GT(figure(spectrum(make_study(ground_motion), test_options()), "displacement/1"), 0);
  EXPECT_TRUE(
      mentions(check(make_study(ground_motion)).text, {"inputs alone", "The study is valid."}));
  EXPECT_TRUE(refuses(
      [] {
        check(make_study(ground_motion, {{"spectrum.damping", "5"}}));
      },
      {"damping ratio"}));
  EXPECT_TRUE(refuses(
      [] {
        check(make_study(ground_motion, {{"model.equations", R"(["dx = y*dt"])"}}));
      },
      {"\"y\""}));
}

TEST(Check, RefusesBadSettingsOfEveryCommand) {
  EXPECT_TRUE(refused("estimate.tolerance", "-1", {"estimate.tolerance", "positive"}));
  EXPECT_TRUE(refused("estimate.max_work", "0", {"estimate.max_work"}));
  EXPECT_TRUE(accepted({{"estimate.max_work", "1e9"}}));
  const Settings shaken{
      {"model.inputs.a", R"({"filter": "kanai-tajimi", "S0": 0.01, "omega": 2, "zeta": 0.6})"},
      {"spectrum.periods", "[3]"}};
  EXPECT_TRUE(accepted(shaken));
  for (const std::string key : {"periods", "damping", "input", "scale"}) {
    Settings change = shaken;
    change.emplace_back("spectrum." + key, "[-1]");
    EXPECT_TRUE(refused(change, {"spectrum." + key}));
  }
}

TEST(Check, WarnsOfAStrayResultsKey) {
  const std::string stray = R"({"results": ["x"],)" + std::string(sound_study.substr(1));
  EXPECT_TRUE(mentions(check(make_study(stray)).json,
                       {"unused-setting", "results: a study has no such key"}));
  const Result result = run_study(sound_study, {{"paths", "2"}});
  EXPECT_FALSE(mentions(check(make_study(result.json())).json, {"unused-setting"}));
}

}  // namespace
}  // namespace stiction::test
