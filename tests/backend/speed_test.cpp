// The estimates of speed, and the batches that follow from them. Nothing here runs a path.
#include "host/backend/speed.hpp"

#include "host/api/internals.hpp"
#include "host/runtime/batch_queue.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

using backend::Job;
using backend::Processors;
using runtime::BatchQueue;

const backend::Speed h100 = backend::gpu_speed({90, 132, 1.98e9, 2});
const backend::Speed rtx_4060 = backend::gpu_speed({89, 24, 2.46e9, 64});
const backend::Speed avx512 = backend::core_speed(64);

std::vector<Job> jobs_of(const Settings& settings, Command command = Command::Run) {
  const Study study = make_study(example("coulomb-oscillator"), settings);
  return planned_jobs(study, command);
}

double seconds(const std::vector<Job>& jobs, const Processors& processors, double parts = 1) {
  return backend::expected_seconds(jobs, {&processors, 1}, parts);
}

TEST(ExpectedTime, OfFewLongPathsIsLessOnACoreThanOnAnyNumberOfGpus) {
  const auto jobs = jobs_of({{"paths", "20"}, {"time.steps", "6e6"}});
  EXPECT_LT(3 * seconds(jobs, {avx512, 1}), seconds(jobs, {h100, 8}));
  EXPECT_EQ(seconds(jobs, {avx512, 1}), seconds(jobs, {avx512, 64}));
}

TEST(ExpectedTime, OfManyPathsFallsWithCoresWidthGpusAndShards) {
  const auto jobs = jobs_of({{"paths", "1e8"}, {"time.steps", "1000"}});
  const double core = seconds(jobs, {avx512, 1});
  EXPECT_DOUBLE_EQ(seconds(jobs, {avx512, 16}), core / 16);
  EXPECT_DOUBLE_EQ(seconds(jobs, {avx512, 1}, 8), core / 8);
  EXPECT_DOUBLE_EQ(seconds(jobs, {backend::core_speed(32), 1}), 2 * core);
  EXPECT_LT(seconds(jobs, {h100, 1}), core / 100);
  const std::vector<Processors> unlike{{h100, 1}, {rtx_4060, 1}};
  EXPECT_LT(backend::expected_seconds(jobs, unlike, 1), seconds(jobs, {h100, 1}));
}

TEST(ExpectedTime, OnAConsumerCardBeatsManyCoresOnlyInSinglePrecision) {
  Settings settings{{"paths", "1e8"}, {"time.steps", "1000"}};
  EXPECT_GT(seconds(jobs_of(settings), {rtx_4060, 1}), seconds(jobs_of(settings), {avx512, 16}));
  settings.emplace_back("precision", "single");
  EXPECT_LT(seconds(jobs_of(settings), {rtx_4060, 1}), seconds(jobs_of(settings), {avx512, 16}));
}

struct Batches {
  std::size_t workers;
  std::uint64_t most_lanes;
};

Batches batches_of(const std::vector<Job>& jobs, const backend::Speed& speed,
                   std::size_t bytes = std::size_t{1} << 35U) {
  BatchQueue queue(jobs, {bytes, bytes, 1U << 22U, 1U << 18U, speed}, 1);
  queue.add(runtime::work_left({}, jobs, {}));
  Batches batches{queue.workers(), 0};
  while (!queue.empty()) {
    batches.most_lanes = std::max<std::uint64_t>(batches.most_lanes, queue.next().batch.lanes());
  }
  return batches;
}

TEST(GpuBatches, ShrinkWhereACoarsestStepIsLong) {
  const auto lanes = [](const char* levels, const backend::Speed& speed) {
    const Settings settings{{"paths", "1e7"}, {"converge.levels", levels}};
    return batches_of(jobs_of(settings, Command::Converge), speed).most_lanes;
  };
  EXPECT_EQ(lanes("7", h100), 1U << 22U);
  // A launch of 2^16 steps then has under 2^36 path-steps, and still fills the card's 16896 units.
  EXPECT_LT(lanes("16", h100), 1U << 20U);
  EXPECT_GT(lanes("20", h100), 16896U);
  EXPECT_LT(lanes("16", rtx_4060), lanes("16", h100) / 10);
}

TEST(GpuBatches, OfSmallJobsRunTogetherWithinTheMemory) {
  const auto suite = [](const char* paths) {
    return std::vector<Job>(40, jobs_of({{"paths", paths}}).front());
  };
  EXPECT_EQ(batches_of(suite("1000"), h100).workers, 32U);
  EXPECT_EQ(batches_of(suite("1e5"), h100).workers, 3U);
  EXPECT_EQ(batches_of(suite("1e6"), h100).workers, 1U);
  EXPECT_EQ(batches_of(jobs_of({{"paths", "1000"}}), h100).workers, 1U);
  EXPECT_EQ(batches_of(suite("1000"), avx512).workers, 1U);

  const std::size_t leaf_bytes = BatchQueue::smallest_batch_bytes(suite("1000"));
  const Batches tight = batches_of(suite("1000"), h100, 5 * leaf_bytes);
  EXPECT_EQ(tight.workers, 5U);
  EXPECT_EQ(tight.most_lanes, 256U);
}

}  // namespace
}  // namespace stiction::test
