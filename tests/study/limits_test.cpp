// Input past a stated limit is refused by that limit, and neither crashes nor runs for ever.
#include "host/support/limits.hpp"

#include "support/program.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

using std::to_string;

std::string repeated(std::string_view part, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += part;
  return text;
}

std::string list_of(const std::string& item, std::size_t count) {
  return "[" + repeated(item + ",", count - 1) + item + "]";
}

std::string limit_of(std::uint64_t limit) { return "limit of " + to_string(limit); }

// Each definition is made from the name of the one before.
std::string definitions(int count, const std::function<std::string(int, const std::string&)>& next,
                        const std::string& arguments = "") {
  std::string text = "{\"f0" + arguments + "\": \"x\"";
  for (int i = 1; i <= count; ++i) {
    text += ", \"f" + to_string(i) + arguments + "\": \"" + next(i, "f" + to_string(i - 1)) + '"';
  }
  return text + "}";
}

TEST(Limits, OnTheDocument) {
  const auto read = [](const std::string& text) { return [=] { make_study(text); }; };
  EXPECT_TRUE(refuses(read(repeated("[", 100'000)), {"nested", to_string(limits::json_depth)}));
  EXPECT_TRUE(
      refuses(read(list_of("0", limits::json_values + 1)), {limit_of(limits::json_values)}));
  EXPECT_TRUE(
      refuses(read(list_of("{}", limits::json_objects + 1)), {limit_of(limits::json_objects)}));
  std::string keys;
  for (std::size_t i = 0; i <= limits::json_keys; ++i) keys += ",\"" + to_string(i) + "\":0";
  EXPECT_TRUE(refuses(read("{" + keys.substr(1) + "}"), {"keys", limit_of(limits::json_keys)}));
}

TEST(Limits, OnTheDocumentLeaveOutAResultsBulk) {
  const std::string bulk = list_of(R"({"a": [{}], "results": 1})", limits::json_objects);
  const std::string result =
      R"({"format": 1, "results": )" + bulk + R"(, "study": )" + std::string(sound_study) + "}";
  EXPECT_EQ(check(make_study(result)).text, check(make_study(sound_study)).text);
  EXPECT_TRUE(refuses([] { make_study(R"({"results": )" + repeated("[", 100)); }, {"nested"}));
}

TEST(Limits, OnANameCountItsIndices) {
  const std::string longest(limits::name_bytes, 'c');
  const Words too_long{"name", limit_of(limits::name_bytes)};
  EXPECT_TRUE(accepted({{"model.define." + longest, "1"}, {"stop", longest}}));
  EXPECT_TRUE(refused("stop", longest + "c", too_long));
  EXPECT_TRUE(refused("stop", longest + "[1]", too_long));
  EXPECT_TRUE(refused("model.define", "{\"c" + list_of("1", 200) + "\": 1}", too_long));
}

// Each of these took minutes while it counted as a few terms.
TEST(Limits, OnExpansionCountWhatIsParsedOrEvaluatedAgain) {
  EXPECT_TRUE(refused(
      {{"model.define.f(r)", "r" + repeated(" ", 90'000)}, {"stop", "sum(i, 1, 1e5, f(x))"}},
      {limit_of(limits::expansion)}));
  EXPECT_TRUE(refused({{"model.define", R"json({"c0": 1, "n": "sum(i, 1, 2e4, 0*sin(k*i))"})json"},
                       {"stop", "sum(i, 1, 1e5, c[n])"}},
                      {limit_of(limits::expansion)}));
}

// Taking each noise's coefficient apart from the others would take minutes.
TEST(Limits, AreReachedWithDenseNoise) {
  EXPECT_TRUE(refused(
      "model", R"({"equations": "dx[i] = sum(j, 1, 1000, x[j]*dW[j])*x[i] for i in 1..1000"})",
      {"noise matrix", "limit of 100000"}));
}

TEST(Limits, OnTheFile) {
  const Folder folder;
  folder.write("huge.json", "");
  std::filesystem::resize_file(folder / "huge.json", limits::file_bytes + 1);
  EXPECT_TRUE(refuses([&] { Study::from_file(folder / "huge.json"); }, {"huge.json", "limit"}));
}

TEST(Limits, OnNestingAreExactForEveryWayOfNesting) {
  for (const auto& [open, close] : {std::pair("(", ")"), std::pair("sin(", ")"), std::pair("-", ""),
                                    std::pair("v^", ""), std::pair("not ", "")}) {
    const auto nested = [open = open, close = close](std::size_t depth) {
      return Settings{{"stop", repeated(open, depth) + "x" + repeated(close, depth)}};
    };
    EXPECT_TRUE(accepted(nested(limits::nesting))) << open;
    EXPECT_TRUE(refused(nested(limits::nesting + 1), {"stop, column", "200 deep", "define"}));
    EXPECT_TRUE(refused(nested(15'000), {"200 deep"}));
  }
}

TEST(Limits, OnLengthLeaveALongSumAlone) {
  EXPECT_TRUE(accepted({{"stop", repeated("x+", 20'000) + "v"}}));
  EXPECT_TRUE(refused("stop", repeated("x+", limits::expression_bytes / 2) + "v",
                      {limit_of(limits::expression_bytes), "define"}));
}

TEST(Limits, OnWhatDefinitionsAndSumsExpandTo) {
  const auto chained = [](int, const std::string& last) { return "1 + " + last; };
  EXPECT_TRUE(refused({{"model.define", definitions(5000, chained)}, {"stop", "f5000"}},
                      {to_string(limits::nesting_with_definitions) + " deep", "Flatten"}));
  const auto doubled = [](int, const std::string& last) { return last + "(r) + " + last + "(-r)"; };
  EXPECT_TRUE(refused({{"model.define", definitions(60, doubled, "(r)")}, {"stop", "f60(x)"}},
                      {limit_of(limits::expansion)}));
  EXPECT_TRUE(refused("stop", "sum(i, 1, 1e9, x)", {limit_of(limits::index_range)}));
  EXPECT_TRUE(
      refused("stop", "sum(i, 1, 1e5, sin(cos(exp(tan(x*i)))))", {limit_of(limits::graph_nodes)}));
  EXPECT_TRUE(refused("stop", "sum(i, 1, 4e4, sin(x*i))",
                      {"operations", to_string(limits::kernel_operations)}));
}

TEST(Limits, OnTheModelsSize) {
  const auto lattice = [](std::size_t sites) {
    return Settings{
        {"model", R"({"equations": "dx[i] = dW[i] for i in 1..)" + to_string(sites) + "\"}"}};
  };
  EXPECT_TRUE(accepted(lattice(limits::states)));
  EXPECT_TRUE(refused(lattice(limits::states + 1), {"variables", limit_of(limits::states)}));
  EXPECT_TRUE(refused("model.equations.0", "dx = sum(i, 1, 2000, dW[i])",
                      {"noises", limit_of(limits::noises)}));
  EXPECT_TRUE(
      refused("k", "sum(i, 1, 2000, normal(0, 1))", {"draws", limit_of(limits::random_draws)}));
  EXPECT_TRUE(
      refused("model.define", R"({"c[1..400, 1..400]": 1})", {"names", limit_of(limits::names)}));
  EXPECT_TRUE(refused("observe", R"({"e[i] for i in 1..3000": "x"})",
                      {"observables", limit_of(limits::observables)}));
}

TEST(Limits, OnLaws) {
  EXPECT_TRUE(refused("model.laws",
                      list_of(R"({"law": "box", "on": "x", "lower": 0})", limits::laws + 1),
                      {"laws", limit_of(limits::laws)}));
  EXPECT_TRUE(refused({{"model.laws.0", R"({"law": "graph", "on": "x"})"},
                       {"model.laws.0.points", list_of("[0, 0]", limits::law_rows + 1)}},
                      {".points:", limit_of(limits::law_rows)}));
  EXPECT_TRUE(refused({{"model.equations", "dx[i] = dW for i in 1..17"},
                       {"model.laws.0", R"({"law": "polyhedron", "on": "x[1..17]"})"}},
                      {".on:", to_string(limits::polyhedron_dimension), "use a box"}));
}

TEST(Limits, OnCounts) {
  for (const auto& [key, limit] :
       {std::pair("paths", limits::paths), std::pair("time.steps", limits::steps)}) {
    EXPECT_TRUE(accepted({{key, to_string(limit)}}));
    EXPECT_TRUE(refused(key, to_string(limit + 1), {key, limit_of(limit)}));
  }
  EXPECT_TRUE(refused("time.step", "1e-300", {"time.step:", limit_of(limits::steps)}));
  EXPECT_TRUE(
      refused("converge.levels", to_string(limits::levels + 1), {limit_of(limits::levels)}));
  EXPECT_TRUE(
      refused("converge.reference.steps", "2^30", {to_string(limits::refinement), "fewer"}));
  EXPECT_TRUE(refused("observe.x", R"({"value": "x", "histogram": {"range": [0, 1], "bins": 1e9}})",
                      {".bins:", limit_of(limits::histogram_bins)}));
  EXPECT_TRUE(refused(
      {{"observe.x.value", "x"}, {"observe.x.quantiles", list_of("0.5", limits::quantiles + 1)}},
      {".quantiles:", limit_of(limits::quantiles)}));
}

TEST(Limits, OnSweepsAndOutputs) {
  const std::string wide = R"({"from": 1, "to": 20000, "count": 20000})";
  EXPECT_TRUE(refused({{"sweep.k", wide}, {"sweep.mass", wide}}, {limit_of(limits::sweep_points)}));
  EXPECT_TRUE(refused("sweep.steps", wide, {"sweep:", to_string(limits::variants)}));
  EXPECT_TRUE(refused({{"time.steps", "1e6"}, {"time.outputs", "1e6"}, {"paths", "1"}},
                      {limit_of(limits::samples_per_path), "Lower \"outputs\""}));
  EXPECT_TRUE(refused({{"time.steps", "1e3"}, {"time.outputs", "1e3"}, {"sweep.k", wide}},
                      {to_string(limits::result_figures), "Lower \"outputs\""}));
  EXPECT_TRUE(refuses(
      [] {
        saved_paths(sound_study, 100'000'000, {{"paths", "1e8"}});
      },
      {to_string(limits::saved_values), "Save fewer"}));
}

TEST(Limits, OnSweepsAndHistogramsComeBeforeTheirValuesAreMade) {
  Settings axes;
  for (int i = 0; i < 50; ++i) {
    axes.emplace_back("sweep.a" + to_string(i), R"({"from": 1, "to": 2, "count": 1e6})");
  }
  EXPECT_TRUE(refused(axes, {limit_of(limits::sweep_points)}));
  EXPECT_TRUE(refused(
      "observe",
      R"({"e[i] for i in 1..2000": {"value": "x", "histogram": {"range": [0, 1], "bins": 1e5}}})",
      {".histogram:", limit_of(limits::result_figures)}));
}

TEST(Limits, OnWhatASweepBuildsCountTermsAndListsToo) {
  const auto with_many_grids = [](const std::string& key, const std::string& value) {
    return refused({{key, value}, {"sweep.steps", R"({"from": 1, "to": 9000, "count": 9000})"}},
                   {"sweep:", limit_of(limits::variant_nodes)});
  };
  EXPECT_TRUE(with_many_grids("stop", "sum(i, 1, 1e4, 0)"));
  EXPECT_TRUE(with_many_grids("observe.x",
                              R"({"value": "x", "histogram": {"range": [0, 1], "bins": 1e4}})"));
}

TEST(Limits, OnWhatAPathKeepsAndWhatASweepBuilds) {
  const std::string lattice = R"({"equations": "dx[i] = -i*x[i]*dt + dW for i in 1..1000"})";
  EXPECT_TRUE(refuses(
      [&] {
        converge_study(sound_study, {{"model", lattice}, {"converge.levels", "14"}});
      },
      {to_string(limits::working_values), "smaller"}));
  EXPECT_TRUE(
      refused({{"model", lattice}, {"sweep.steps", R"({"from": 1, "to": 9000, "count": 9000})"}},
              {"sweep:", limit_of(limits::variant_nodes)}));
}

}  // namespace
}  // namespace stiction::test
