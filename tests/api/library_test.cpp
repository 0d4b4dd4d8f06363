// What the library promises to a program that calls it.
#include <algorithm>
#include <future>

#include "support/program.hpp"
#include "support/refusals.hpp"
#include "support/samples.hpp"

namespace stiction::test {
namespace {

std::string results(const Result& result) { return json_at(result.json(), "/results"); }

TEST(Library, FillsInTheDefaults) {
  const std::string file = run_study(sound_study).json();
  for (const auto& [pointer, value] : Settings{{"/format", "1"},
                                               {"/command", R"("run")"},
                                               {"/study/paths", "10000"},
                                               {"/study/seed", "0"},
                                               {"/study/precision", R"("double")"},
                                               {"/study/scheme", R"("euler")"},
                                               {"/study/time/outputs", "8"},
                                               {"/study/observe", R"({"v":"v","x":"x"})"}}) {
    EXPECT_EQ(json_at(file, pointer), value);
  }
}

TEST(Library, IgnoresCommentsAndTheOrderOfKeys) {
  const Result reordered = run_study(R"json(// The sound study, backwards.
    {"time": {"steps": 8, "end": 2}, /* ten thousand */ "paths": 1e4,
     "model": {"laws": [{"threshold": 0.5, "on": "v", "name": "floor", "law": "friction"}],
               "equations": ["dx = v*dt", "dv = -k*x/mass*dt + dW"],
               "parameters": {"k": 3, "mass": 2}}})json");
  EXPECT_EQ(results(reordered), results(run_study(sound_study)));
}

TEST(Library, SettingACopyLeavesTheOriginalAlone) {
  const Study original = make_study(sound_study);
  Study copy = original;
  copy.set("k", "7");
  EXPECT_TRUE(mentions(check(copy).text, {"k = 7"}));
  EXPECT_TRUE(mentions(check(original).text, {"k = 3"}));
}

TEST(Library, SettingTheStepsReplacesHowTheyWereGiven) {
  EXPECT_TRUE(mentions(check(make_study(sound_study, {{"step", "0.125"}})).text, {"16 steps"}));
  EXPECT_TRUE(
      mentions(check(make_study(sound_study, {{"time.grid", "[0, 1.5, 2]"}})).text, {"2 steps"}));
}

TEST(Library, RefusesAPointerToNoNumber) {
  const Result result = run_study(sound_study);
  for (const std::string pointer : {"/results/1", "/command", "mean"}) {
    EXPECT_TRUE(
        refuses([&] { static_cast<void>(result.number(pointer)); }, {pointer, "JSON Pointer"}));
  }
}

TEST(Library, RunsSeparateCallsOnSeparateThreads) {
  const auto run_seed = [](int seed) {
    return results(run_study(sound_study, {{"seed", std::to_string(seed)}}));
  };
  std::vector<std::future<std::string>> running;
  for (int seed = 0; seed < 4; ++seed) {
    running.push_back(std::async(std::launch::async, run_seed, seed));
  }
  for (int seed = 0; seed < 4; ++seed) EXPECT_EQ(running[seed].get(), run_seed(seed));
}

TEST(Library, ReportsProgressAndStopsWhenAsked) {
  for (const Settings& endless :
       {Settings{{"paths", "1e12"}}, Settings{{"paths", "1"}, {"time.steps", "1e10"}}}) {
    std::atomic<bool> interrupt = false;
    Values fractions;
    Options options = test_options();
    options.interrupt = &interrupt;
    options.on_progress = [&](double fraction) {
      fractions.push_back(fraction);
      if (fraction > 0) interrupt = true;
    };
    EXPECT_THROW(run(make_study(sound_study, endless), options), Interrupted);
    ASSERT_FALSE(fractions.empty());
    EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
    EXPECT_LT(fractions.back(), 1);
  }
}

TEST(Library, LeavesNoFileOfPathsWhenInterrupted) {
  const Folder folder;
  const std::atomic<bool> interrupt = true;
  Options options = test_options();
  options.interrupt = &interrupt;
  EXPECT_THROW(save_paths(make_study(sound_study), 100, folder / "paths.csv", options),
               Interrupted);
  EXPECT_EQ(folder.names(), Words{});
}

TEST(Library, PassesOnEachWarningAndKeepsIt) {
  Words heard;
  Options options = test_options();
  options.on_warning = [&](const std::string& warning) { heard.push_back(warning); };
  const Result result = run(make_study(sound_study, {{"k", "1e200"}}), options);
  ASSERT_EQ(heard.size(), 2U);
  EXPECT_TRUE(mentions(heard[0], {"paths failed"}));
  EXPECT_TRUE(mentions(heard[1], {"variance overflows"}));
  EXPECT_EQ(result.warnings(), heard);
}

TEST(Library, RunsAStudyWhoseConvergenceSettingsNoLongerFit) {
  EXPECT_EQ(results(run_study(sound_study, {{"converge.reference.steps", "5000"}})),
            results(run_study(sound_study)));
}

}  // namespace
}  // namespace stiction::test
