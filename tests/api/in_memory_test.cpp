// What a program needs that keeps its data in memory.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "support/program.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

TimeSeries sine_record() {
  TimeSeries record;
  for (int i = 0; i <= 400; ++i) {
    record.times.push_back(i / 64.0);
    record.values.push_back(3 * std::sin(5 * record.times.back()));
  }
  return record;
}

std::string as_table(const TimeSeries& record) {
  std::string table = "t,a\n";
  for (std::size_t i = 0; i < record.times.size(); ++i)
    table += fmt::format("{},{}\n", record.times[i], record.values[i]);
  return table;
}

InputError error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error;
  }
  return InputError("nothing was refused");
}

TEST(InMemory, AStudyGivesItsJson) {
  const Study study = make_study(sound_study, {{"k", "7"}, {"paths", "20"}});
  EXPECT_EQ(json_at(study.json(), "/model/parameters/k"), "7");
  EXPECT_EQ(run(Study::from_json(study.json()), test_options()).csv(),
            run(study, test_options()).csv());
}

constexpr const char* driven_study = R"json({
  "model": {"inputs": {"ground": {"file": "r.txt", "scale": 2}}, "equations": ["dx = ground*dt"]},
  "time": {"end": 1, "steps": 4}})json";

TimeSeries level_record() { return {{0, 1}, {5, 5}}; }

double final_x(const Study& study) { return observed(run(study, test_options()), "x/mean"); }

TEST(InMemory, ARecordThatNothingUsesIsRefused) {
  const auto with = [](std::string_view text, const std::string& name, const Settings& settings) {
    return make_study(text, settings).set_record(name, level_record());
  };
  EXPECT_TRUE(refuses(
      [&] {
        check(with(driven_study, "Ground", {{"model.inputs.ground.file", "Ground.txt"}}));
      },
      {"model.inputs.Ground", "nothing in the study uses it", R"(Did you mean "ground"?)"}));
  EXPECT_TRUE(refuses([&] { run(with(sound_study, "ground", {})); }, {"add it to them"}));

  const Settings none{{"model.inputs", "{}"}};
  EXPECT_EQ(final_x(with(driven_study, "ground", none)), 5);
  EXPECT_EQ(final_x(with(driven_study, "g2", none).set("model.equations.0", "dx = g[2]*dt")), 5);
  EXPECT_NO_THROW(check(with(R"({"time": {"end": 1, "steps": 1000}})", "lone", {})));
}

TEST(InMemory, ARecordReplacesAFilterAndKeepsAScale) {
  EXPECT_EQ(final_x(make_study(driven_study).set_record("ground", level_record())), 10);
  const char* filter = R"({"filter": "kanai-tajimi", "S0": 1, "omega": 15, "zeta": 0.6})";
  Study filtered = make_study(driven_study, {{"model.inputs.ground", filter}});
  EXPECT_EQ(final_x(filtered.set_record("ground", level_record())), 5);
}

TEST(InMemory, AStudysJsonNamesTheSameRecords) {
  const Folder folder;
  folder.write("s.json", driven_study);
  folder.write("r.txt", "0 7\n1 7\n");
  Study study = Study::from_file(folder / "s.json");
  EXPECT_EQ(final_x(Study::from_json(study.json())), 14);
  const Study of_result = Study::from_json(run(study, test_options()).json());
  EXPECT_EQ(final_x(Study::from_json(of_result.json())), 14);
  study.set("model.inputs.ground.file", R"(["r.txt"])");
  EXPECT_EQ(final_x(Study::from_json(study.json())), 14);
  EXPECT_EQ(json_at(make_study(driven_study).json(), "/model/inputs/ground/file"), R"("r.txt")");
  EXPECT_NE(study.set("model.inputs", "3").json(), "");
}

TEST(InMemory, ErrorsGiveTheirLine) {
  const InputError in_json = error_of([] { Study::from_json("{\n \"é\": 3,,\n}", "s.json"); });
  EXPECT_EQ(in_json.place().line, 2U);
  EXPECT_EQ(in_json.place().column, 9U);
  EXPECT_TRUE(
      mentions(in_json.what(), {"s.json: line 2, column 9: this is not valid JSON: syntax"}));

  const Folder folder;
  folder.write("s.json", driven_study);
  folder.write("r.txt", "0 1\n2 1\n1 1\n");
  const InputError in_record = error_of([&] { check(Study::from_file(folder / "s.json")); });
  EXPECT_EQ(in_record.place().key, "model.inputs.ground.file");
  EXPECT_EQ(in_record.place().line, 3U);
  EXPECT_TRUE(mentions(in_record.what(), {"ground.file: " + folder / "r.txt" + ": line 3: "}));
}

TEST(InMemory, TimesAreExplained) {
  Options options = test_options();
  options.deadline = std::chrono::steady_clock::now();
  try {
    run(make_study(sound_study), options);
    ADD_FAILURE() << "the deadline was ignored";
  } catch (const Interrupted& error) {
    EXPECT_TRUE(mentions(error.what(), {"deadline has passed", "no checkpoint"}));
  }
  EXPECT_TRUE(refuses([] { run(make_study(sound_study), {.checkpoint_seconds = -1}); },
                      {"`checkpoint_seconds`", "-1"}));
}

TEST(InMemory, AStudyOfInputsAloneIsSentToSpectrum) {
  Study study = make_study(R"({"time": {"end": 1, "steps": 4}})");
  EXPECT_TRUE(refuses([&] { run(study.set_record("g", level_record())); }, {R"("spectrum")"}));
}

TEST(InMemory, WarningsPastTheLimitAreMentioned) {
  const auto last_code_of = [](int warnings) {
    Study study = make_study(sound_study);
    for (int i = 0; i < warnings; ++i)
      study.set(fmt::format("observe.a{}", i), fmt::format("at(x, {})", 0.001 * (i + 1)));
    std::string code;
    check(study.set("time.outputs", "0"),
          {.on_diagnostic = [&](const Diagnostic& diagnostic) { code = diagnostic.code; }});
    return code;
  };
  EXPECT_NE(last_code_of(3), "more-warnings");
  EXPECT_EQ(last_code_of(30), "more-warnings");
}

TEST(InMemory, TextNamesNoFlagAndTheCommandLineDoes) {
  const Folder folder;
  folder.write(
      "s.json",
      make_study(sound_study,
                 {{"paths", "2"},
                  {"sweep.k", R"({"from": 1, "to": 2, "count": 201})"},
                  {"observe.`x`", R"({"value": "x", "histogram": {"range": [0, 1], "bins": 2}})"}})
          .json());
  const std::string text = run(Study::from_file(folder / "s.json"), test_options()).text();
  EXPECT_TRUE(mentions(text, {"`table=histogram`", "`save=result.csv`"}));
  EXPECT_FALSE(mentions(text, {" --"}));
  EXPECT_TRUE(mentions(run_cli(folder, {"run", "s.json", "--no-audit"}).out,
                       {"add --table histogram.\n", "add -o result.csv.\n", "`x`"}));
  folder.write("g.csv", "t,a (g)\n0,0\n1,1\n2,0\n");
  EXPECT_TRUE(mentions(run_cli(folder, {"spectrum", "g.csv"}).out, {"add --scale 9.81."}));
}

TEST(InMemory, PathsAreThoseOfTheFile) {
  const Settings settings{{"sweep", R"({"k": [3, 5]})"}};
  const Paths paths = sample_paths(make_study(sound_study, settings), 3, test_options());
  EXPECT_EQ(paths.columns, (Words{"t", "x", "v"}));
  ASSERT_EQ(paths.array.shape, (std::vector<std::size_t>{2, 3, 9, 3}));
  const Folder folder;
  save_paths(make_study(sound_study, settings), 3, folder / "p.npy", test_options());
  EXPECT_TRUE(folder.read("p.npy").ends_with(
      std::string_view(reinterpret_cast<const char*>(paths.array.values.data()),
                       paths.array.values.size() * sizeof(double))));
}

TEST(InMemory, ASpectrumIsThatOfTheFile) {
  const Folder folder;
  folder.write("a.csv", as_table(sine_record()));
  const SpectrumSettings settings{{0.5, 2}, 0.02, 9.81};
  EXPECT_EQ(response_spectrum(sine_record(), settings).csv(),
            record_spectrum(folder / "a.csv", settings).csv());
  EXPECT_TRUE(refuses([] { response_spectrum({{0, 1, 1}, {0, 1, 2}}); }, {"sample 2", "order"}));
  EXPECT_TRUE(refuses(
      [] {
        response_spectrum({{0, 1}, {0, std::nan("")}});
      },
      {"sample 1", "finite"}));
  EXPECT_TRUE(refuses([] { response_spectrum({{0, 1}, {0}}); }, {"2 times and 1 values"}));
  EXPECT_TRUE(refuses([] { response_spectrum({}); }, {"0 samples"}));
}

TEST(InMemory, ALoopIsIdentified) {
  MeasuredLoop loop{sine_record().values, {}};
  double stretch = 0;
  for (std::size_t i = 0; i < loop.x.size(); ++i) {
    stretch = std::clamp(stretch + loop.x[i] - (i == 0 ? 0 : loop.x[i - 1]), -0.8, 0.8);
    loop.force.push_back(2 * loop.x[i] + 5 * stretch);
  }
  const Result found = identify_loop(loop);
  EXPECT_NEAR(found.array("model/stiffness").values.at(0), 2, 1e-3);
  EXPECT_NEAR(found.array("model/elements/threshold").values.at(0), 4, 1e-3);
  EXPECT_EQ(Result::from_json(found.json()).json(), found.json());
  loop.force.pop_back();
  EXPECT_EQ(error_of([&] { identify_loop(loop); }).place().option, "force");
}

TEST(InMemory, ErrorsGiveTheirPlaceAndNameNoFlag) {
  const InputError in_study = error_of([] {
    check(make_study(sound_study, {{"model.equations.0", "dx = w*dt"}}));
  });
  EXPECT_EQ(in_study.place().file, "study.json");
  EXPECT_EQ(in_study.place().key, "model.equations[0]");
  EXPECT_EQ(in_study.place().column, 6U);
  EXPECT_EQ(in_study.what(), "study.json: model.equations[0], column 6: " + in_study.cause());

  const Folder folder;
  folder.write("a.csv", "t,a\n0,1\n1,2\n1,3\n");
  EXPECT_EQ(error_of([&] { record_spectrum(folder / "a.csv"); }).place().line, 4U);

  const InputError in_option = error_of([] { run(make_study(sound_study), {.threads = 5000}); });
  EXPECT_EQ(in_option.place().option, "threads");
  EXPECT_TRUE(std::string_view(in_option.what()).starts_with("`threads`: 5000"));

  EXPECT_TRUE(refuses([] { estimate(make_study(sound_study)); }, {"`estimate.tolerance`"}));
  folder.write("study.json", sound_study);
  EXPECT_TRUE(mentions(run_cli(folder, {"estimate", "study.json"}).err, {"Give --tolerance."}));
}

TEST(InMemory, ADiagnosticHasACodeAndAPoint) {
  Options options = test_options();
  std::vector<Diagnostic> heard;
  options.on_diagnostic = [&](const Diagnostic& diagnostic) { heard.push_back(diagnostic); };
  const Result result = run(make_study(R"json({
    "model": {"parameters": {"c": 0}, "equations": ["dx = sqrt(c - x)*dt"]},
    "time": {"end": 2, "steps": 64}, "sweep": {"c": [9, 0.01]}})json"),
                            options);
  ASSERT_FALSE(heard.empty());
  EXPECT_EQ(heard.back().code, "failed-paths");
  EXPECT_EQ(heard.back().point, 1U);
  EXPECT_EQ(result.warnings().back(), heard.back().message);
  EXPECT_EQ(Result::from_json(result.json()).diagnostics().back().point, 1U);
}

TEST(InMemory, AContextNeedsNoCompilerAndNoCacheAgain) {
  Options options{.backend = Backend::Cpu, .context = Context()};
  const std::string first = run(make_study(sound_study), options).csv();
  const Folder folder;
  folder.write("c++", "#!/bin/sh\ntouch \"$0.started\"\nexit 1\n");
  std::filesystem::permissions(folder / "c++", std::filesystem::perms::owner_all);
  const std::string cache = environment("STICTION_CACHE");
  const std::string compiler = environment("STICTION_CXX");
  ::setenv("STICTION_CACHE", (folder / "cache").c_str(), 1);
  ::setenv("STICTION_CXX", (folder / "c++").c_str(), 1);
  EXPECT_EQ(run(make_study(sound_study), options).csv(), first);
  EXPECT_NE(run(make_study(sound_study, {{"k", "5"}}), options).csv(), first);
  EXPECT_EQ(folder.names(), Words{"c++"});
  EXPECT_THROW(run(make_study(sound_study), {.backend = Backend::Cpu}), MachineError);
  ::setenv("STICTION_CACHE", cache.c_str(), 1);
  ::setenv("STICTION_CXX", compiler.c_str(), 1);
  EXPECT_EQ(options.context.value_or(Context()).kernels(), 1U);
}

}  // namespace
}  // namespace stiction::test
