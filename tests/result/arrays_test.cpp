// Results as labelled arrays, and read back from their JSON.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/refusals.hpp"

namespace stiction::test {
namespace {

using Shape = std::vector<std::size_t>;

// x = (a + b) t exactly, on every path.
constexpr const char* ramps = R"json({
  "model": {"parameters": {"a": 0, "b": 0}, "equations": ["dx = (a + b)*dt"]},
  "time": {"end": 2, "steps": 4, "outputs": 2}, "paths": 3,
  "observe": {"x": {"value": "x", "quantiles": [0.5], "histogram": {"range": [0, 64], "bins": 2}}, "big/far": "x > 30"},
  "sweep": {"a": [1, 2, 3], "b": [10, 20]}})json";

TEST(Arrays, HaveTheShapeOfTheSweepAndThenOfTheirLists) {
  const Result result = run_study(ramps);
  const Array means = result.array("observables/x/mean");
  EXPECT_EQ(means.dimensions, (Words{"a", "b"}));
  EXPECT_EQ(means.shape, (Shape{3, 2}));
  EXPECT_EQ(means.values, (std::vector<double>{22, 42, 24, 44, 26, 46}));
  EXPECT_EQ(result.array("point/b").values, (std::vector<double>{10, 20}));
  EXPECT_EQ(result.array("observables/big~1far/mean").values,
            (std::vector<double>{0, 1, 0, 1, 0, 1}));

  const Array series = result.array("observables/x/series/mean");
  EXPECT_EQ(series.dimensions, (Words{"a", "b", "t"}));
  EXPECT_EQ(series.shape, (Shape{3, 2, 3}));
  EXPECT_EQ(series.values[(2 * 2 + 1) * 3 + 1], 23);
  EXPECT_EQ(result.array("observables/x/histogram/counts").values[3], 3);
  EXPECT_TRUE(refuses([&] { static_cast<void>(result.array("observables/x/means")); },
                      {"Did you mean", "x/mean"}));
}

TEST(Arrays, PadShorterListsAndHoldText) {
  const Result result = run_study(
      ramps,
      {{"time.outputs", "4"}, {"sweep", R"({"steps": [2, 4], "scheme": ["euler", "heun"]})"}});
  EXPECT_EQ(result.array("point/scheme").labels, (Words{"euler", "heun"}));
  const Array times = result.array("observables/x/series/t");
  EXPECT_EQ(times.shape, (Shape{2, 2, 5}));
  EXPECT_EQ(times.values[2], 2);
  EXPECT_TRUE(std::isnan(times.values[3]));
  EXPECT_EQ(times.values[5 + 3], 1.5);

  const Result orders = converge_study(sound_study, {{"paths", "50"}, {"converge.levels", "3"}});
  EXPECT_EQ(orders.array("levels/steps").values, (std::vector<double>{8, 16, 32}));
  EXPECT_EQ(orders.array("levels/sup/mean").dimensions, Words{"level"});
  EXPECT_EQ('"' + orders.array("fits/sup/verdict").labels.at(0) + '"',
            json_at(orders.json(), "/results/0/fits/sup/verdict"));
}

TEST(Arrays, HoldTheWordsOfChoices) {
  using Json = nlohmann::ordered_json;
  Json file = Json::parse(run_study(ramps, {{"sweep", R"({"a": [1, 2, 3]})"}}).json());
  const Words verdicts{"heavy-tailed", "sound", "biased"};
  const Words methods{"", "difference", "pathwise"};
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    Json& x = file["results"][i]["observables"]["x"];
    x["verdict"] = verdicts[i];
    if (i > 0) x["sensitivities"]["a"] = {{"mean", 1}, {"stderr", 0}, {"method", methods[i]}};
  }
  const Result read = Result::from_json(file.dump());
  EXPECT_EQ(read.array("observables/x/verdict").labels, verdicts);
  EXPECT_EQ(read.array("observables/x/sensitivities/a/method").labels, methods);
  EXPECT_EQ(std::ranges::count(read.array_names(), "observables/x/sensitivities/a/method"), 1);
  for (const char* name : {"", "observables/x", "observables/x/mean/", "paths/x"})
    EXPECT_TRUE(refuses([&] { static_cast<void>(read.array(name)); }, {"no array"})) << name;
}

TEST(Arrays, HoldEveryNumberOfTheJson) {
  const Result result = run_study(ramps);
  const nlohmann::json fields = nlohmann::json::parse(result.json())["results"].flatten();
  std::size_t numbers = 0;
  for (const std::string& name : result.array_names()) {
    const Array array = result.array(name);
    numbers += name.starts_with("point/") ? 6 : array.values.size() + array.labels.size();
  }
  EXPECT_EQ(numbers, fields.size());
}

TEST(ReadResult, GivesTheSameViews) {
  const Settings few{{"paths", "50"},
                     {"sweep", R"({"k": [3, 3, 5], "mass": [2, 4]})"},
                     {"estimate.tolerance", "0.1"}};
  for (const Command command : {Command::Run, Command::Converge, Command::Estimate}) {
    const Result made = perform(command, make_study(sound_study, few), test_options());
    const Result read = Result::from_json(made.json());
    EXPECT_EQ(read.json(), made.json());
    EXPECT_EQ(read.text(), made.text());
    EXPECT_EQ(read.csv(), made.csv());
    EXPECT_EQ(read.array("paths").shape, (Shape{3, 2}));
  }
}

TEST(ReadResult, ListsThePointsOfASweepThatWasCut) {
  nlohmann::ordered_json file = nlohmann::ordered_json::parse(run_study(ramps).json());
  file["results"].erase(0);
  const Result read = Result::from_json(file.dump());
  EXPECT_EQ(read.array("observables/x/mean").dimensions, Words{"point"});
  EXPECT_EQ(read.array("point/a").values, (std::vector<double>{1, 2, 2, 3, 3}));
}

TEST(ReadResult, NamesWhatIsDamaged) {
  const nlohmann::ordered_json sound = nlohmann::ordered_json::parse(run_study(ramps).json());
  const auto refused_with = [&](const char* pointer, const char* value, const Words& words) {
    nlohmann::ordered_json file = sound;
    file[nlohmann::ordered_json::json_pointer(pointer)] = nlohmann::ordered_json::parse(value);
    return refuses([&] { Result::from_json(file.dump(), "r.json"); }, words);
  };
  EXPECT_TRUE(refused_with("/results/1/observables/x/mean", "\"a\"",
                           {"r.json: results[1].observables.x.mean", "not a number"}));
  EXPECT_TRUE(refused_with("/results/0/observables/x/series/mean", "[1]", {"1 items where 3"}));
  EXPECT_TRUE(refused_with("/results/0/observables/x/histogram/edges", "[]", {"edges"}));
  EXPECT_TRUE(refused_with("/results/0/failed", "-1", {"not a count"}));
  EXPECT_TRUE(refused_with("/results", "[]", {"no results"}));
  EXPECT_TRUE(refused_with("/format", "2", {"format 2", "newer"}));
  EXPECT_TRUE(refused_with("/command", "\"later\"", {"later", "newer"}));
  EXPECT_TRUE(refuses([] { Result::from_json(sound_study); }, {"not a whole result"}));
}

}  // namespace
}  // namespace stiction::test
