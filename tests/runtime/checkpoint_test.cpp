// Stopping and resuming, through the library.
#include <chrono>
#include <filesystem>
#include <random>

#include "host/support/hash.hpp"
#include "runtime/common.hpp"

namespace stiction::test {
namespace {

using Perform = Result (*)(const Study&, const Options&);

class Checkpoints : public ClusterTest {
 protected:
  [[nodiscard]] Options saving(unsigned threads = 1) const {
    Options options = test_options();
    options.threads = threads;
    options.checkpoint = file;
    return options;
  }

  // With its time already up, each worker runs about one span.
  [[nodiscard]] Options hurried(unsigned threads = 1) const {
    Options options = saving(threads);
    options.deadline = std::chrono::steady_clock::now();
    return options;
  }

  void expect_same_bits_in_many_lives(Perform perform, const Study& study) const {
    std::size_t paused = 0;
    for (unsigned life = 0; life < 5000; ++life) {
      try {
        const Result result = perform(study, hurried(1 + life % 3));
        EXPECT_TRUE(same_results(results_in(perform(study, test_options())), results_in(result)));
        EXPECT_GT(paused, 0U) << "it never stopped in the middle of a path";
        return;
      } catch (const Stopped&) {
        paused += paused_leaves(file);
      }
    }
    FAIL() << "it makes no headway";
  }

  [[nodiscard]] Verdict is_refused(const std::string& bytes, const Settings& change, Words words,
                                   Perform perform = run) const {
    folder.write("work", bytes);
    words.push_back(file);
    const Verdict verdict =
        refuses([&] { perform(make_study(cluster_study, change), saving()); }, words);
    return folder.read("work") == bytes ? verdict : ::testing::AssertionFailure() << "it changed";
  }

  [[nodiscard]] std::string half_done(const Settings& settings = {}) const {
    EXPECT_THROW(run(make_study(cluster_study, settings), hurried()), Stopped);
    return folder.read("work");
  }

  const std::string file = folder / "work";
  const Settings long_paths{{"time.steps", "1000"}};
};

TEST_F(Checkpoints, RunResumesToTheSameBitsOnAnyThreads) {
  expect_same_bits_in_many_lives(run, make_study(cluster_study, long_paths));
}

TEST_F(Checkpoints, SoDoesASweepOfFewPathsOnSeveralGrids) {
  expect_same_bits_in_many_lives(
      run, make_study(cluster_study, {{"paths", "7"},
                                      {"sweep.steps", "[1500, 12]"},
                                      {"sweep.sigma", R"({"from": 0.3, "to": 2, "count": 45})"}}));
}

// These two are identity studies, whose kernels other tests compile too.
TEST_F(Checkpoints, SoDoesConverge) {
  Study study = Study::from_json(identity_study_text("halving"));
  expect_same_bits_in_many_lives(converge, study.set("time.steps", "50").set(".paths", "300"));
}

TEST_F(Checkpoints, SoDoesTemperature) {
  Study study = Study::from_json(identity_study_text("mechanical"));
  expect_same_bits_in_many_lives(temperature, study.set("time.steps", "400").set(".paths", "40"));
}

TEST_F(Checkpoints, SoDoesEstimateWhoseFinishedStagesAreKept) {
  const Study study = make_study(cluster_study, for_estimate);
  expect_same_bits_in_many_lives(estimate, study);
  EXPECT_GT(runtime::parse_snapshot(folder.read("work"), file).stages.size(), 1U);
  EXPECT_EQ(estimate(study, saving()).number("/execution/resumed"), 1);
}

TEST_F(Checkpoints, SoDoesRareInTheMiddleOfAReplica) {
  expect_same_bits_in_many_lives(rare, make_study(cluster_study, for_rare));
  std::filesystem::remove(file);
  expect_same_bits_in_many_lives(rare, Study::from_json(identity_study_text("rare")));
}

TEST_F(Checkpoints, MorePathsExtendAFinishedRunAndRedoOnlyItsShortLeaf) {
  double before = 0;
  for (const int paths : {100, 700, 1024, 1024, 9000}) {
    const Study study = make_study(cluster_study, {{"paths", std::to_string(paths)}});
    const Result result = run(study, saving(2));
    EXPECT_TRUE(same_results(results_in(run(study, test_options())), results_in(result))) << paths;
    EXPECT_NEAR(result.number("/execution/resumed").value_or(-1), before / paths, 1e-12);
    before = paths - paths % 256;
  }
}

TEST_F(Checkpoints, MorePathsExtendARunThatIsPausedInItsShortLeaf) {
  Settings settings{{"time.steps", "200000"}, {"sigma", "1"}, {"paths", "20"}};
  static_cast<void>(half_done(settings));
  ASSERT_EQ(paused_leaves(file), 1U);
  settings.emplace_back("paths", "30");
  EXPECT_TRUE(same_results(results_in(run_study(cluster_study, settings)),
                           results_in(run(make_study(cluster_study, settings), saving()))));
}

TEST_F(Checkpoints, AnotherKernelRedoesThePausedPaths) {
  runtime::Snapshot snapshot = runtime::parse_snapshot(half_done(long_paths), file);
  ASSERT_GT(paused_leaves(file), 0U);
  snapshot.stages[0].stamps[0].kernel = "of a later version";
  for (auto& point : snapshot.stages[0].work) {
    for (auto& leaf : point.second.paused) leaf.second.values.assign(5, 1e9);
  }
  folder.write("work", runtime::snapshot_bytes(snapshot));
  EXPECT_TRUE(same_results(results_in(run_study(cluster_study, long_paths)),
                           results_in(run(make_study(cluster_study, long_paths), saving()))));
}

TEST_F(Checkpoints, AnotherStudyIsRefusedAndTheDifferenceNamed) {
  run(make_study(cluster_study), saving());
  const std::string bytes = folder.read("work");
  EXPECT_TRUE(is_refused(bytes, {{"seed", "12"}}, {"another study", "seed is 11, not 12"}));
  EXPECT_TRUE(is_refused(bytes, {{"k", "4"}}, {"model.parameters.k is 3, not 4"}));
  EXPECT_TRUE(is_refused(bytes, {{"precision", "single"}}, {"precision"}));
  EXPECT_TRUE(is_refused(bytes, {{"sweep.sigma", "[0.5, 0.7, 1.3, 2]"}}, {"sweep.sigma"}));
  EXPECT_TRUE(is_refused(bytes, {{"paths", "1399"}}, {"1400 paths", "only 1399"}));
  EXPECT_TRUE(is_refused(bytes, {}, {R"(command is "run", not "converge")"}, converge));
}

TEST_F(Checkpoints, TheSameStudyInOtherWordsResumes) {
  run(make_study(cluster_study), saving());
  const Settings defaults{{"k", "3.0"}, {"scheme", "euler"}, {"time.start", "0"}};
  EXPECT_EQ(run(make_study(cluster_study, defaults), saving()).number("/execution/resumed"), 1);
}

TEST_F(Checkpoints, ADamagedOrForeignFileIsRefusedAndLeftAsItIs) {
  const std::string bytes = half_done(long_paths);
  std::string flipped = bytes;
  flipped[bytes.size() / 2] ^= 4;
  for (const std::string& damaged : {flipped, bytes.substr(0, bytes.size() - 1),
                                     bytes.substr(0, 25), bytes + "\n", std::string()}) {
    EXPECT_TRUE(is_refused(damaged, long_paths, {"damaged"}));
  }
  EXPECT_TRUE(is_refused(std::string(cluster_study), {}, {"not a checkpoint"}));
  EXPECT_TRUE(is_refused("stiction checkpoint 2" + bytes.substr(21), {}, {"format 2", "newer"}));
}

// The checksum is made right again, so that the parser itself has to cope.
TEST_F(Checkpoints, AnyChangedByteIsRefusedOrHarmless) {
  const Study study = make_study(cluster_study, {{"paths", "2"}});
  run(study, saving());
  const std::string bytes = folder.read("work");
  std::mt19937 random(5);
  int refusals = 0;
  for (int trial = 0; trial < 60; ++trial) {
    std::string changed = bytes.substr(0, bytes.size() - 32);
    changed[random() % changed.size()] = static_cast<char>(random());
    folder.write("work", changed + content_hash(changed));
    try {
      EXPECT_EQ(figure(run(study, saving()), "paths"), 2);
    } catch (const InputError&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 10);
}

// The files in tests/runtime/format-1 are never written again.
class Format1 : public Checkpoints {
 protected:
  static std::filesystem::path stored(const std::string& name) {
    return source_folder() / "tests/runtime/format-1" / name;
  }

  // To rounding, since a later version may order a scheme's arithmetic differently.
  static void expect_stored_figures(const Result& result) {
    const std::string text = read_file(stored("result.json"), std::size_t{1} << 20U);
    for (const char* name : {"peak/mean", "peak/variance", "peak/quantiles/0/value",
                             "peak/histogram/counts/1", "exit/mean", "exit/probability"}) {
      const std::string pointer = std::string("/results/0/observables/") + name;
      const double expected = std::stod(json_at(text, pointer));
      EXPECT_NEAR(result.number(pointer).value_or(-1), expected, 1e-11 * expected) << name;
    }
  }
};

TEST_F(Format1, AResultRunsAgain) {
  expect_stored_figures(run(Study::from_file(stored("result.json")), test_options()));
}

// It has no stage for a pilot.
TEST_F(Format1, ACheckpointOfEstimateLendsTheStagesThatStillFit) {
  std::filesystem::copy_file(stored("estimate-checkpoint"), file);
  Study study = Study::from_file(source_folder() / "tests/package/released/0.1/estimate.json");
  study.set("estimate.tolerance", "0.01");
  const Result result = estimate(study, saving());
  EXPECT_NEAR(result.number("/results/0/observables/x/mean").value_or(-1), 0.7979, 0.03);
  EXPECT_GT(result.number("/execution/resumed"), 0.5);
  EXPECT_LT(result.number("/execution/resumed"), 1);
}

TEST_F(Format1, ACheckpointResumes) {
  std::filesystem::copy_file(stored("checkpoint"), file);
  ASSERT_GT(paused_leaves(file), 0U);
  const Result result = run(Study::from_file(stored("result.json")), saving());
  expect_stored_figures(result);
  EXPECT_GT(result.number("/execution/resumed"), 0.8);
}

TEST_F(Format1, AShardMerges) { expect_stored_figures(merge({stored("shard.json")})); }

}  // namespace
}  // namespace stiction::test
