// The GPU's reducer against the CPU's, on samples made to be awkward, and what it costs.
#include "host/backend/reducer.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "gpu/emulated/common.hpp"
#include "host/stats/quantile_sketch.hpp"

namespace stiction::test {
namespace {

using kernel::u32;
using kernel::u64;

// The columns after the header.
enum : int { normal = kernel::column::header, zeros, spoilt, spread, column_count };

// The same samples on the host and on the current GPU.
class Samples {
 public:
  Samples(u32 points, u32 paths, u64 first_leaf = 0, double failing = 0.2)
      : values_(std::size_t{column_count} * points * paths),
        on_host{values_.data(), u64{points} * paths, points, paths, first_leaf},
        on_gpu(on_host) {
    std::mt19937_64 random(paths);
    std::uniform_real_distribution<double> uniform;
    for (std::size_t lane = 0; lane < on_host.stride; ++lane) {
      const auto set = [&](int column, double value) {
        values_[column * on_host.stride + lane] = value;
      };
      const std::size_t point = lane / paths;
      // In point 1 every path fails.
      const bool fails = uniform(random) < (point == 1 ? 5 : 1) * failing;
      set(kernel::column::failure, fails ? static_cast<double>(lane) : INFINITY);
      set(normal, 1e6 + std::normal_distribution<double>()(random));
      set(zeros, uniform(random) < 0.5 ? 0.0 : -0.0);
      const double luck = uniform(random);
      set(spoilt, luck < 0.002 ? NAN : luck < 0.3 ? INFINITY : luck);
      set(spread,
          (uniform(random) - 0.5) * std::exp(30 * static_cast<double>(point) * uniform(random)));
    }
    const std::size_t bytes = values_.size() * sizeof(double);
    EXPECT_EQ(cudaMalloc(&memory_, bytes), cudaSuccess);
    EXPECT_EQ(cudaMemcpy(memory_, values_.data(), bytes, cudaMemcpyHostToDevice), cudaSuccess);
    on_gpu.values = static_cast<const double*>(memory_);
  }
  Samples(const Samples&) = delete;
  Samples& operator=(const Samples&) = delete;
  ~Samples() { cudaFree(memory_); }

 private:
  std::vector<double> values_;
  void* memory_ = nullptr;

 public:
  kernel::Samples on_host;
  kernel::Samples on_gpu;
};

std::vector<u32> roots_of(const kernel::Samples& samples) {
  std::vector<u32> roots;
  for (u32 leaf = 0, size = 1; leaf < samples.leaves(); leaf += size) {
    for (size = 1; samples.is_subtree(leaf, 2 * size);) size *= 2;
    roots.push_back(leaf);
  }
  return roots;
}

// All NaNs are alike.
std::vector<u64> bits_of(const std::vector<kernel::Moments>& nodes) {
  std::vector<u64> bits;
  for (const kernel::Moments& node : nodes) {
    for (const double value : std::bit_cast<std::array<double, 6>>(node)) {
      bits.push_back(std::isnan(value) ? ~u64{0} : std::bit_cast<u64>(value));
    }
  }
  return bits;
}

// As the accumulator would hold them.
std::vector<u64> numbers_of(const backend::Distribution& distribution) {
  stats::QuantileSketch sketch;
  sketch.add(distribution.bins);
  const backend::Bins bins = sketch.bins();
  std::vector<u64> numbers(distribution.counts.begin(), distribution.counts.end());
  numbers.push_back(bins.shift);
  for (const kernel::Bin& bin : bins.bins)
    numbers.insert(numbers.end(), {bin.count, bin.least, bin.greatest});
  return numbers;
}

const std::vector<kernel::Statistic> statistics{
    {.column = normal, .partner = normal, .needs_range = true},
    {.column = zeros, .partner = zeros, .needs_range = true},
    {.column = spoilt, .partner = spoilt, .needs_range = true},
    {.column = spoilt, .partner = spoilt, .skips_missing = true, .needs_range = true},
    {.column = normal, .partner = spread},
    {.column = spread, .partner = spoilt, .skips_missing = true},
    {.skips_missing = true, .counts_failed = true, .needs_range = true}};

const std::vector<backend::Tally> tallies{{spread, {}, true},
                                          {zeros, {kernel::key_of(0), kernel::key_of(1)}, false},
                                          {spoilt, {kernel::key_of(0.5)}, true}};

class GpuReducer : public EmulatedTest {
 protected:
  std::unique_ptr<backend::Reducer> cpu = backend::make_cpu_reducer();
  std::unique_ptr<backend::Reducer> gpu = backend::make_thrust_reducer();
};

TEST_F(GpuReducer, GivesTheMomentsOfTheCpu) {
  for (const u32 paths : {1U, 7U, 9U, 256U, 301U, 3333U}) {
    for (const u64 first_leaf : {0U, 3U, 6U}) {
      for (const double failing : {0.0, 0.2, 0.97}) {
        const Samples samples(3, paths, first_leaf, failing);
        const std::vector<u32> roots = roots_of(samples.on_host);
        EXPECT_EQ(bits_of(gpu->reduce(samples.on_gpu, statistics, roots)),
                  bits_of(cpu->reduce(samples.on_host, statistics, roots)))
            << paths << " paths from leaf " << first_leaf << ", of which " << failing << " fail";
      }
    }
  }
}

TEST_F(GpuReducer, GivesTheDistributionsOfTheCpu) {
  for (const auto& [begin, end] : {std::pair(0U, 1U), {256U, 301U}, {0U, 22'000U}}) {
    const Samples samples(3, end);
    const auto expected = cpu->tally(samples.on_host, begin, end, tallies);
    const auto found = gpu->tally(samples.on_gpu, begin, end, tallies);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_EQ(numbers_of(found[i]), numbers_of(expected[i])) << end << " paths, tally " << i;
      EXPECT_LE(found[i].bins.bins.size(), kernel::max_quantile_bins);
    }
    // Otherwise nothing would show that each point has a shift of its own.
    if (end > kernel::max_quantile_bins) {
      EXPECT_NE(found[0].bins.shift, found[2 * tallies.size()].bins.shift);
    }
  }
}

// A thread for each leaf would move a sector of 32 bytes for each value of 8.
TEST_F(GpuReducer, UsesTheWholeOfEachSectorOfTheSamples) {
  const Samples samples(1, 4096, 0, 0);
  std::vector<kernel::Statistic> variances;
  for (int column = normal; column < column_count; ++column) variances.push_back({column, column});
  gpu->reduce(samples.on_gpu, variances, {0});
  // The failures are read too, once for the four.
  const auto least = static_cast<double>((variances.size() + 1) * 4096 * sizeof(double)) / 32;
  const auto sectors =
      static_cast<double>(kernel_count(emulator::counts(), "summarise_leaves", "sectors"));
  EXPECT_GE(sectors, least);
  EXPECT_LT(sectors, 1.25 * least);
}

TEST_F(GpuReducer, WaitsAsSeldomForManyPointsAndTalliesAsForOne) {
  for (const u32 points : {1U, 40U}) {
    const Samples samples(points, 600, 0, 0);
    const std::vector wanted(points == 1 ? 1 : 4, tallies[0]);
    const auto summarise = [&] {
      gpu->reduce(samples.on_gpu, statistics, roots_of(samples.on_host));
      gpu->tally(samples.on_gpu, 0, 600, wanted);
    };
    // The first time, its memory grows.
    summarise();
    emulator::Counts before = emulator::counts();
    summarise();
    emulator::Counts after = emulator::counts();
    EXPECT_EQ(after["synchronisations"] - before["synchronisations"], 6U) << points;
    EXPECT_EQ(after["cudaMalloc"], before["cudaMalloc"]);
    EXPECT_LT(after["launches"] - before["launches"], 4 + 20 * wanted.size());
  }
}

// Thrust remembers the version of the PTX, which is the same for all of these.
TEST(GpuReducerCode, IsMachineCodeFromTuringToBlackwell) {
#ifdef STICTION_HAS_CHOSEN_ARCHITECTURES
  GTEST_SKIP() << "CMAKE_CUDA_ARCHITECTURES is set";
#endif
  for (const int architecture : {75, 80, 86, 89, 90, 100, 103, 120, 121, future_architecture}) {
    emulator::Settings settings = two_gpus();
    settings.gpus[0].architecture = architecture;
    emulator::reset(settings);
    const Samples samples(1, 1);
    backend::make_thrust_reducer()->reduce(samples.on_gpu, statistics, {0});
    EXPECT_EQ(emulator::counts()["launches_from_ptx"] > 0, architecture == future_architecture)
        << architecture;
  }
}

}  // namespace
}  // namespace stiction::test
