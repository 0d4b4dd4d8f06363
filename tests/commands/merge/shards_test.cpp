// --shard and merge.
#include <fmt/core.h>

#include <chrono>
#include <filesystem>

#include "runtime/common.hpp"

namespace stiction::test {
namespace {

using Files = std::vector<std::filesystem::path>;

class Shards : public ClusterTest {
 protected:
  Files cut(const Study& study, std::uint64_t count,
            Result (*perform)(const Study&, const Options&) = run) {
    Files files;
    Options options = test_options();
    for (std::uint64_t index = 0; index < count; ++index) {
      options.shard = {index, count};
      files.emplace_back(folder / fmt::format("part{}.json", written_++));
      perform(study, options).save(files.back());
    }
    return files;
  }

 private:
  int written_ = 0;
};

TEST_F(Shards, OfRareShareItsFirstRoundAndMergeToTheSameBits) {
  const Study study = make_study(cluster_study, for_rare);
  const Result merged = merge(cut(study, 7, rare), test_options());
  EXPECT_TRUE(same_results(results_in(rare(study, test_options())), results_in(merged)));
  EXPECT_GT(figure(merged, "replicas"), 5);
}

TEST_F(Shards, SevenMergeToTheBitsOfOneRunInAnyOrderAndWithNoCompiler) {
  Words names;
  double paths = 0;
  for (const int index : {3, 6, 0, 5, 1, 4, 2}) {
    names.push_back(fmt::format("{}.json", index));
    const Words part{"--shard", fmt::format("0{}/7", index), "-o", names.back()};
    ASSERT_TRUE(ended(run_cli(folder, with(run_words, part)), 0));
    paths += std::stod(json_at(folder.read(names.back()), "/results/1/paths"));
  }
  EXPECT_EQ(paths, 1400);
  const Words nothing_compiled{"STICTION_CXX=" + folder / "none",
                               "STICTION_CACHE=" + folder / "none"};
  ASSERT_TRUE(
      ended(run_cli(folder, with({"merge", "-o", "all.json"}, names), nothing_compiled), 0));
  const std::string whole = run_study(cluster_study).json();
  const std::string merged = folder.read("all.json");
  EXPECT_TRUE(same_results(results_in(whole), results_in(merged)));
  EXPECT_EQ(json_at(merged, "/study"), json_at(whole, "/study"));
  EXPECT_EQ(json_at(merged, "/execution/shards"), "7");
  EXPECT_TRUE(ended(run_cli(folder, with({"merge", "-o", "3.json"}, names)), 2, {"would be lost"}));
}

TEST_F(Shards, MoreShardsThanLeavesAndFailedPathsMergeToo) {
  for (const Settings& settings : {Settings{{"paths", "5"}, {"sweep.steps", "[80, 200]"}},
                                   Settings{{"sweep.sigma", "[1, 1.5e308]"}}}) {
    const Study study = make_study(cluster_study, settings);
    const Result whole = run(study, test_options());
    const Result merged = merge(cut(study, 7), test_options());
    EXPECT_TRUE(same_results(results_in(whole), results_in(merged)));
    EXPECT_EQ(merged.warnings(), whole.warnings());
    EXPECT_EQ(merged.failed_paths() > 0, settings.size() == 1);
  }
}

TEST_F(Shards, ConvergeAndTemperatureMerge) {
  for (const auto& [name, perform] :
       {std::pair("halving", &converge), {"mechanical", &temperature}}) {
    const Study study = Study::from_json(identity_study_text(name));
    EXPECT_TRUE(same_results(results_in(perform(study, test_options())),
                             results_in(merge(cut(study, 7, perform), test_options()))));
  }
}

TEST_F(Shards, PooledRecordsMergeAndAChangedRecordIsNoticed) {
  folder.write("a.csv", "t,a\n0,0\n1,2\n2,-1\n");
  folder.write("b.csv", "t,a\n0,1\n1,-3\n2,0.5\n");
  folder.write("pool.json", R"json({
    "model": {"inputs": {"g": {"file": ["a.csv", "b.csv"]}}, "equations": ["dx = g*dt + 0.3*dW"]},
    "time": {"end": 2, "steps": 8}, "paths": 300, "pool": ["g"],
    "observe": {"x": {"value": "x", "quantiles": [0.2], "histogram": {"range": [0, 1], "bins": 2}}}
  })json");
  const Study study = Study::from_file(folder / "pool.json");
  const Options saving{.checkpoint = folder / "work", .audit = false};
  const Files before = cut(study, 7);
  EXPECT_TRUE(
      same_results(results_in(run(study, saving)), results_in(merge(before, test_options()))));

  folder.write("b.csv", "t,a\n0,1\n1,-4\n2,0.5\n");
  EXPECT_TRUE(refuses([&] { run(study, saving); }, {"work", "record", "changed"}));
  EXPECT_TRUE(refuses([&] { merge({before[0], cut(study, 7)[1]}); }, {"record", "changed"}));
}

TEST_F(Shards, AShardResumesFromItsOwnCheckpointOnly) {
  const Study study = make_study(cluster_study, {{"time.steps", "6000"}});
  const Files files = cut(study, 2);
  Options options{.checkpoint = folder / "work",
                  .deadline = std::chrono::steady_clock::now(),
                  .shard = Shard{1, 2}};
  EXPECT_THROW(run(study, options), Stopped);
  options.deadline.reset();
  run(study, options).save(files[1]);
  EXPECT_TRUE(same_results(results_in(run(study, test_options())),
                           results_in(merge(files, test_options()))));
  options.shard = {0, 2};
  EXPECT_TRUE(refuses([&] { run(study, options); }, {"shard 1/2, not shard 0/2"}));
}

TEST_F(Shards, AMissingRepeatedOrForeignOneIsNamed) {
  const Files own = cut(make_study(cluster_study), 4);
  const auto is_named = [](const Files& files, const Words& words) {
    return refuses([&] { merge(files); }, words);
  };
  EXPECT_TRUE(is_named({own[0], own[1], own[3]}, {"shard 2/4 is missing"}));
  EXPECT_TRUE(is_named({own[2], own[1]}, {"shards 0/4 and 3/4 are missing"}));
  EXPECT_TRUE(is_named({own[0], own[1], own[2], own[1]}, {"part1.json", "1/4 is repeated"}));
  EXPECT_TRUE(is_named({own[0], cut(make_study(cluster_study, {{"seed", "2"}}), 4)[1]},
                       {"part5.json", "part0.json", "seed is 2, not 11"}));
  EXPECT_TRUE(is_named({own[0], cut(make_study(cluster_study, {{"paths", "900"}}), 4)[1]},
                       {"paths is 900, not 1400"}));
  EXPECT_TRUE(
      is_named({own[0], cut(make_study(cluster_study), 2)[1]}, {"one of 2 shards, not of 4"}));
  EXPECT_TRUE(is_named({own[0], folder / "study.json"}, {"study.json", "not a shard"}));

  const std::string text = folder.read("part0.json");
  const auto changed = [&](std::size_t place) {
    std::string copy = text;
    copy[place] = copy[place] == '7' ? '8' : '7';
    folder.write("part0.json", copy);
    return std::vector(own);
  };
  EXPECT_TRUE(is_named(changed(text.size() - 500), {"part0.json", "damaged"}));
  EXPECT_TRUE(
      is_named(changed(text.find("\"seed\": 11") + 8), {"part0.json", "seed is 11, not 71"}));
  folder.write("part0.json", text.substr(0, text.size() / 2));
  EXPECT_TRUE(is_named(own, {"part0.json", "cut short"}));
}

TEST_F(Shards, BadOptionsAreRefused) {
  const auto rejects = [&](const Words& more, const Words& words) {
    return ended(run_cli(folder, with(run_words, more)), 2, words);
  };
  EXPECT_TRUE(rejects({"--json", "--shard", "7/7"}, {"no shard 7/7", "6/7"}));
  EXPECT_TRUE(rejects({"--json", "--shard", "0/0"}, {"0 shards"}));
  EXPECT_TRUE(rejects({"--json", "--shard", "0/100001"}, {"100000"}));
  for (const char* shard : {"3", "/7", "1/", "1/2/3", "1.5/7"}) {
    EXPECT_TRUE(rejects({"--json", "--shard", shard}, {"I/N"}));
  }
  EXPECT_TRUE(rejects({"--shard", "0/2", "-o", "part.csv"}, {"-o FILE.json"}));
  EXPECT_TRUE(rejects({"--shard", "0/2"}, {"-o FILE.json"}));
  EXPECT_TRUE(refuses(
      [] {
        estimate(make_study(cluster_study), {.shard = Shard{0, 2}});
      },
      {"`shard`", "estimate", "MPI"}));
}

}  // namespace
}  // namespace stiction::test
