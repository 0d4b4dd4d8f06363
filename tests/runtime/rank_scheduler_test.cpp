// Dividing the work between ranks and GPUs, in simulated time.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "host/api/internals.hpp"
#include "host/runtime/gpu_assignment.hpp"
#include "runtime/common.hpp"
#include "runtime/simulation.hpp"

namespace stiction::test {
namespace {

using runtime::LeafRange;

std::vector<backend::Job> jobs_of(const Settings& settings) {
  const Study study = make_study(cluster_study, settings);
  return planned_jobs(study, Command::Run);
}

Verdict cover_once(const std::vector<std::vector<LeafRange>>& parts,
                   const std::vector<backend::Job>& jobs) {
  std::vector<LeafRange> all;
  for (const std::vector<LeafRange>& part : parts) all.insert(all.end(), part.begin(), part.end());
  std::sort(all.begin(), all.end(), [](const LeafRange& a, const LeafRange& b) {
    return std::tie(a.job, a.begin) < std::tie(b.job, b.begin);
  });
  std::vector<std::uint64_t> reached(jobs.size());
  for (const LeafRange& range : all) {
    if (std::exchange(reached[range.job], range.end) != range.begin) {
      return ::testing::AssertionFailure() << "a gap or an overlap at leaf " << range.begin;
    }
  }
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (reached[job] != jobs[job].points.size() * jobs[job].leaves()) {
      return ::testing::AssertionFailure() << "job " << job << " ends at leaf " << reached[job];
    }
  }
  return ::testing::AssertionSuccess();
}

const std::vector<Settings> shapes{
    {{"paths", "1e9"}, {"sigma", "1"}},
    {{"paths", "123456789"}},
    {{"paths", "1000"},
     {"time.steps", "60000"},
     {"sweep.sigma", R"({"from":1,"to":2,"count":9000})"}},
    {{"paths", "3"}, {"time.steps", "6e6"}, {"sweep.sigma", R"({"from":1,"to":2,"count":9000})"}},
    {{"paths", "3e6"}, {"sweep.steps", "[100, 40000, 900]"}}};

TEST(Dealing, RanksOfVeryDifferentSpeedsEndTogetherAndDoEveryLeafOnce) {
  for (const Settings& shape : shapes) {
    const std::vector<backend::Job> jobs = jobs_of(shape);
    const Simulation run = simulate(jobs, {1e8, 1e10, 3e9, 1e8, 7e8});
    EXPECT_TRUE(cover_once(run.ranges, jobs)) << shape[0].second;
    EXPECT_GT(run.efficiency, 0.97) << shape[0].second;
  }
}

TEST(Dealing, TheNodesThatARankSendsGrowWithTheLogarithmOfThePaths) {
  for (const double paths : {1e6, 1e8, 1e10, 1e12}) {
    const auto jobs = jobs_of({{"paths", std::to_string(paths)}, {"sigma", "1"}});
    for (const std::vector<LeafRange>& own : simulate(jobs, {1e8, 3e8, 2e9}).ranges) {
      std::size_t nodes = 0;
      for (const LeafRange& range : own) nodes += subtrees_of(range).size();
      EXPECT_LT(static_cast<double>(nodes), 4 * std::log2(paths)) << paths;
    }
  }
}

TEST(Dealing, FewLongPathsGoToEveryGpuAtOnce) {
  const auto jobs = jobs_of({{"paths", "1024"}, {"sigma", "1"}, {"time.steps", "1e9"}});
  EXPECT_NEAR(simulate(jobs, std::vector(4, 1e9), 1U << 18U).efficiency, 1, 1e-9);
}

TEST(Dealing, ShardsAreEvenAndDoEveryLeafOnce) {
  for (const Settings& shape : shapes) {
    const std::vector<backend::Job> jobs = jobs_of(shape);
    const double share = runtime::path_steps(runtime::work_left({}, jobs, {}), jobs) / 7;
    std::vector<std::vector<LeafRange>> parts;
    for (std::uint64_t index = 0; index < 7; ++index) {
      parts.push_back(runtime::work_left({}, jobs, {index, 7}));
      EXPECT_NEAR(runtime::path_steps(parts.back(), jobs) / share, 1, 0.01);
    }
    EXPECT_TRUE(cover_once(parts, jobs));
  }
}

TEST(Dealing, RanksShareAGpuOnlyWhereThereAreTooFew) {
  using runtime::assign_gpus;
  using Gpus = runtime::GpusByRank;
  const Words three{"a", "b", "c"};
  EXPECT_EQ(assign_gpus({three}), Gpus{three});
  EXPECT_EQ(assign_gpus({three, three}), (Gpus{Words{"a", "c"}, {"b"}}));
  EXPECT_EQ(assign_gpus(Gpus(5, Words{"a", "b"})), (Gpus{{"a"}, {"b"}, {"a"}, {"b"}, {"a"}}));
  // Lists that differ, but overlap; and a rank that sees none.
  EXPECT_EQ(assign_gpus({Words{"a", "b"}, Words{"b", "a"}}), (Gpus{{"a"}, {"b"}}));
  EXPECT_EQ(assign_gpus({Words{"a", "b"}, Words{"b", "c"}, {"a"}, {}}),
            (Gpus{{"b"}, {"c"}, {"a"}, {}}));
  EXPECT_EQ(assign_gpus({{"a"}, {"a"}, three}), (Gpus{{"a"}, {"a"}, Words{"b", "c"}}));
}

}  // namespace
}  // namespace stiction::test
