#include "kernels/noise/philox.hpp"

#include <gtest/gtest.h>
#include <vector_types.h>

#include <array>
#include <random>

#include "host/jit/host_compiler.hpp"

#define QUALIFIERS static inline
#include <curand_philox4x32_x.h>

namespace stiction::test {
namespace {

using kernel::u32;
using kernel::u64;
using Words = std::array<u32, 4>;

Words from_curand(u64 key, const Words& counter) {
  const uint4 random = curand_Philox4x32_10({counter[0], counter[1], counter[2], counter[3]},
                                            {static_cast<u32>(key), static_cast<u32>(key >> 32U)});
  return {random.x, random.y, random.z, random.w};
}

// Half of them are the extremes, where a carry or a sign would go astray.
u32 draw_word(std::mt19937_64& random) {
  constexpr std::array<u32, 4> extremes{0, 1, 0x80000000U, 0xFFFFFFFFU};
  const u64 bits = random();
  return (bits & 1U) != 0 ? extremes.at(bits >> 62U) : static_cast<u32>(bits >> 32U);
}

u64 draw_key(std::mt19937_64& random) {
  const u64 high = draw_word(random);
  return high << 32U | draw_word(random);
}

TEST(PhiloxAndCurand, AgreeOnOneLane) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const u64 key = draw_key(random);
    const Words counter{draw_word(random), draw_word(random), draw_word(random), draw_word(random)};
    Words own = counter;
    kernel::Philox<u32>{key}(own.data());
    ASSERT_EQ(own, from_curand(key, counter)) << "trial " << trial;
  }
}

TEST(PhiloxAndCurand, AgreeOnEveryLaneOfEachTarget) {
  const std::string source = R"(#include "kernels/noise/philox.hpp"
    using namespace stiction::kernel;
    extern "C" __attribute__((visibility("default"))) void philox(u64 key, u32* words) {
      Words vectors[4];
      __builtin_memcpy(vectors, words, sizeof vectors);
      Philox<Words>{key}(vectors);
      __builtin_memcpy(words, vectors, sizeof vectors);
    })";
  jit::Cache cache{Diagnostics()};
  std::mt19937_64 random(2);
  for (const jit::CpuTarget& target : jit::cpu_targets()) {
    if (!target.runs_here) continue;
    const jit::LoadedLibrary library(jit::HostCompiler(target).compile(source, cache));
    auto* const philox = reinterpret_cast<void (*)(u64, u32*)>(library.symbol("philox"));
    const std::size_t lanes = target.vector_bytes / sizeof(u32);
    const auto lane_of = [lanes](const std::vector<u32>& all, std::size_t lane) {
      return Words{all[lane], all[lanes + lane], all[2 * lanes + lane], all[3 * lanes + lane]};
    };
    for (int trial = 0; trial < 2000; ++trial) {
      const u64 key = draw_key(random);
      std::vector<u32> counters(4 * lanes);
      for (u32& word : counters) word = draw_word(random);
      std::vector<u32> own = counters;
      philox(key, own.data());
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        ASSERT_EQ(lane_of(own, lane), from_curand(key, lane_of(counters, lane)))
            << target.name << ", trial " << trial << ", lane " << lane;
      }
    }
  }
}

}  // namespace
}  // namespace stiction::test
