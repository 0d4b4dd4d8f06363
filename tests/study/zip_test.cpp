// Zipped keys advance together, in the results and in all their views.
#include "plot/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view zipped = R"json({
  "model": {"parameters": {"a": 0, "b": 0, "c": 0}, "equations": ["dx = (a + b + c)*dt"]},
  "time": {"end": 2, "steps": 2},
  "sweep": {"a": [1, 2, 3], "b": [10, 20], "c": {"from": 100, "to": 300, "count": 3}},
  "zip": [["c", "a"]]
})json";

TEST(Zip, MakesOneDimensionThatSortsAsItsFirstKey) {
  const Result fresh = run_study(zipped);
  for (const Result& result : {fresh, Result::from_json(fresh.json())}) {
    const Array means = result.array("observables/x/mean");
    EXPECT_EQ(means.dimensions, (Words{"b", "c"}));
    EXPECT_EQ(means.values, (std::vector<double>{222, 424, 626, 242, 444, 646}));
    EXPECT_EQ(result.array("point/a").dimensions, Words{"c"});
    EXPECT_TRUE(result.csv().starts_with("b,c,a,"));
  }
}

TEST(Zip, JoinsKeysThatChangeTheGrid) {
  const Result result =
      run_study(zipped, {{"sweep.steps", "[2, 4, 8]"}, {"zip", R"([["a", "steps", "c"]])"}});
  EXPECT_EQ(figure(result, "point/steps", 5), 8);
  EXPECT_EQ(observed(result, "x/mean", 5), 646);
  EXPECT_EQ(result.array("observables/x/mean").values.size(), 6U);
}

TEST(Zip, LetsOneOfItsKeysBeSet) {
  EXPECT_EQ(run_study(zipped, {{"c", "0"}}).array("observables/x/mean").values,
            (std::vector<double>{22, 42, 24, 44, 26, 46}));
}

TEST(Zip, PoolsAWholeGroup) {
  const Folder folder;
  folder.write("one.csv", "t,f\n0,1\n2,1\n");
  folder.write("two.csv", "t,f\n0,3\n2,3\n");
  folder.write("study.json", R"json({
    "model": {"parameters": {"k": 1, "z": 0}, "equations": ["dx = (k*f*g + z)*dt"],
              "inputs": {"f": {"file": ["one.csv", "two.csv"]}, "g": {"file": ["two.csv", "two.csv"]}}},
    "time": {"end": 2, "steps": 2}, "sweep": {"k": [5, 7], "z": [0, 1]},
    "zip": [["k", "f", "g"]], "pool": ["g"]})json");
  const Result result = run(Study::from_file(folder / "study.json"), test_options());
  EXPECT_EQ(result.array("observables/x/mean").values, (std::vector<double>{78, 80}));
}

TEST(Zip, DrawsOneCurveAlongTheGroup) {
  const auto result = result::Json::parse(run_study(zipped).json());
  const plotting::Panel panel = result_figures(result, {"a", "x"}).front().panels.at(0);
  ASSERT_EQ(panel.traces.size(), 2U);
  EXPECT_EQ(panel.traces[1].label, "b = 20");
  EXPECT_EQ(panel.traces[1].samples.size(), 3U);
  EXPECT_TRUE(refuses([&] { result_figures(result, {"a", "c"}); }, {"zipped"}));
}

TEST(Zip, RefusesGroupsThatCannotAdvanceTogether) {
  const auto refused = [](const std::string& zip, const Words& words) {
    return refuses([&] { check(make_study(zipped, {{"zip", zip}})); }, words);
  };
  EXPECT_TRUE(refused(R"([["a", "b"]])", {"zip[0][1]", "2 values", "equal lengths"}));
  EXPECT_TRUE(refused(R"([["a", "d"]])", {"zip[0][1]", "neither"}));
  EXPECT_TRUE(refused(R"([["a", "c"], ["c"]])", {"twice"}));
  EXPECT_TRUE(refused(R"(["a", "c"])", {R"([["a", "b"]])"}));
}

}  // namespace
}  // namespace stiction::test
