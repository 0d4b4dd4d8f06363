// What ranks do together, with threads in their place.
#include <chrono>
#include <filesystem>

#include "runtime/common.hpp"
#include "runtime/thread_ranks.hpp"

namespace stiction::test {
namespace {

class Together : public ClusterTest {
 protected:
  // The leader's results.
  static std::string on(std::size_t count, const Study& study, const Options& options,
                        Result (*perform)(const Study&, const Options&) = run) {
    std::string results;
    ThreadRanks(count).run([&](Ranks& ranks) {
      Options own = options;
      own.ranks = &ranks;
      const Result result = perform(study, own);
      if (ranks.leads()) results = results_in(result);
    });
    return results;
  }

  const Options cpu{.backend = Backend::Cpu, .threads = 1, .audit = false};
};

TEST_F(Together, AnyNumberOfRanksGivesTheSameBitsForAnyShapeOfWork) {
  for (const Settings& shape :
       {Settings{{"paths", "8000"}}, Settings{{"paths", "1"}, {"sigma", "2"}},
        Settings{{"paths", "9"},
                 {"sweep.steps", "[2000, 12]"},
                 {"sweep.sigma", R"({"from": 0.3, "to": 2, "count": 150})"}}}) {
    const Study study = make_study(cluster_study, shape);
    const std::string expected = results_in(run(study, cpu));
    for (const std::size_t count : {2U, 5U}) {
      EXPECT_TRUE(same_results(expected, on(count, study, cpu)));
    }
  }
}

TEST_F(Together, ConvergeAndTemperatureGiveTheSameBits) {
  for (const auto& [name, perform] :
       {std::pair("halving", &converge), {"mechanical", &temperature}}) {
    const Study study = Study::from_json(identity_study_text(name));
    EXPECT_TRUE(same_results(results_in(perform(study, cpu)), on(3, study, cpu, perform)));
  }
}

TEST_F(Together, TheAuditAndItsDifferencesGiveTheSameBits) {
  const Study study = make_study(cluster_study, {{"time.steps", "10"}, {"sensitivities", "k"}});
  const Options audited{.backend = Backend::Cpu, .threads = 1};
  const std::string expected = results_in(run(study, audited));
  EXPECT_TRUE(mentions(expected, {"biased", "difference"}));
  EXPECT_TRUE(same_results(expected, on(3, study, audited)));
}

TEST_F(Together, RareGivesTheSameBits) {
  const Study study = make_study(cluster_study, for_rare);
  EXPECT_TRUE(same_results(results_in(rare(study, cpu)), on(3, study, cpu, rare)));
}

TEST_F(Together, EstimateGivesTheSameBits) {
  const Study study = make_study(cluster_study, for_estimate);
  EXPECT_TRUE(same_results(results_in(estimate(study, cpu)), on(3, study, cpu, estimate)));
}

TEST_F(Together, PausedPathsMoveBetweenRanksAtEachCheckpoint) {
  const Study study = make_study(cluster_study, {{"time.steps", "12000"}});
  Options options = cpu;
  options.checkpoint = folder / "work";
  options.deadline = std::chrono::steady_clock::now();
  EXPECT_THROW(on(2, study, options), Stopped);
  EXPECT_GT(paused_leaves(options.checkpoint), 0U);
  options.deadline.reset();
  options.checkpoint_seconds = 0.005;
  EXPECT_TRUE(same_results(results_in(run(study, cpu)), on(4, study, options)));
}

TEST_F(Together, ASignalToAnyRankStopsAllWithACheckpoint) {
  const std::atomic<bool> signalled = true;
  const auto work = [&](Ranks& ranks) {
    run(make_study(cluster_study, {{"time.steps", "1e10"}}),
        {.backend = Backend::Cpu,
         .interrupt = ranks.rank() == 2 ? &signalled : nullptr,
         .checkpoint = folder / "work",
         .ranks = &ranks});
  };
  EXPECT_THROW(ThreadRanks(3).run(work), Stopped);
  EXPECT_TRUE(std::filesystem::exists(folder / "work"));
}

TEST_F(Together, RanksWithAnotherStudyAreRefused) {
  const auto work = [](Ranks& ranks) {
    run(make_study(cluster_study, {{"paths", ranks.rank() == 2 ? "5" : "6"}}), {.ranks = &ranks});
  };
  EXPECT_TRUE(refuses([&] { ThreadRanks(3).run(work); }, {"rank 2", "another study"}));
}

TEST_F(Together, OnlyTheLeaderCanSaveTheResult) {
  ThreadRanks(2).run([&](Ranks& ranks) {
    const Result result = run(make_study(cluster_study), {.threads = 1, .ranks = &ranks});
    if (ranks.leads()) return result.save(folder / "result.json");
    EXPECT_TRUE(refuses([&] { result.save(folder / "result.json"); }, {"leads"}));
  });
  EXPECT_TRUE(mentions(folder.read("result.json"), {"observables"}));
}

TEST_F(Together, RanksWithTheSameKeyAreNumbered) {
  ThreadRanks(5).run([](Ranks& ranks) {
    const Seat seat = ranks.seat_here(ranks.rank() % 2 == 0 ? "even" : "odd");
    EXPECT_EQ(seat.index, ranks.rank() / 2);
    EXPECT_EQ(seat.count, 3 - ranks.rank() % 2);
    const auto [all, place] = ranks.gather_here(std::string(ranks.rank(), 'x'));
    EXPECT_EQ(all, (Words{"", "x", "xx", "xxx", "xxxx"}));
    EXPECT_EQ(place, ranks.rank());
  });
}

}  // namespace
}  // namespace stiction::test
