// The Coulomb oscillator alone, in AVX2 or AVX-512 intrinsics, on stiction's own noise. It shares
// no code with stiction, and takes every liberty: fused steps, no outputs, no failures.
#include <immintrin.h>

#include <cstdint>

#include "oscillator.hpp"

#if defined(__AVX512DQ__)
#define SIMD(name) _mm512_##name
#define BITS(name) _mm512_##name##_si512
#define AS_FLOATS _mm512_castsi512_ps
#define SPLAT_64 _mm512_set1_epi64
#define HIGH_WORDS(a) _mm512_shuffle_epi32(a, _MM_PERM_DDBB)
#define LOAD_WIDENED(floats) _mm512_cvtps_pd(_mm256_load_ps(floats))
using Ints = __m512i;
using Floats = __m512;
using Doubles = __m512d;
#else
#define SIMD(name) _mm256_##name
#define BITS(name) _mm256_##name##_si256
#define AS_FLOATS _mm256_castsi256_ps
#define SPLAT_64 _mm256_set1_epi64x
#define HIGH_WORDS(a) _mm256_shuffle_epi32(a, 0xF5)
#define LOAD_WIDENED(floats) _mm256_cvtps_pd(_mm_load_ps(floats))
using Ints = __m256i;
using Floats = __m256;
using Doubles = __m256d;
#endif

namespace {

constexpr int float_lanes = sizeof(Floats) / 4;
constexpr int double_lanes = sizeof(Doubles) / 8;
constexpr int vectors = 4;  // of doubles, which stay in registers through a tile
constexpr int block = vectors * double_lanes;
constexpr int tile_steps = 64;

Ints words(std::uint32_t value) { return SIMD(set1_epi32)(static_cast<int>(value)); }
Floats floats(float value) { return SIMD(set1_ps)(value); }

template <int Picks>
Ints join(Ints one, Ints other) {
  return BITS(castps)(SIMD(shuffle_ps)(AS_FLOATS(one), AS_FLOATS(other), Picks));
}

// Philox4x32-10 on the counter (step / 4, 0, path, 0). The paths run in two halves, in 64-bit
// lanes.
void philox(const Ints (&keys)[10][2], std::uint32_t counter, Ints paths, Ints* random) {
  constexpr int low = 0x88;
  constexpr int high = 0xDD;
  const Ints factors[] = {SPLAT_64(0xCD9E8D57), SPLAT_64(0xD2511F53)};
  Ints c[2][4] = {{words(counter), words(0), SIMD(unpacklo_epi32)(paths, paths), words(0)},
                  {words(counter), words(0), SIMD(unpackhi_epi32)(paths, paths), words(0)}};
#pragma GCC unroll 9
  for (int round = 0; round < 9; ++round) {
    for (auto& w : c) {
      const Ints first = SIMD(mul_epu32)(w[0], factors[1]);
      const Ints second = SIMD(mul_epu32)(w[2], factors[0]);
      w[0] = BITS(xor)(HIGH_WORDS(second), BITS(xor)(w[1], keys[round][0]));
      w[2] = BITS(xor)(HIGH_WORDS(first), BITS(xor)(w[3], keys[round][1]));
      w[1] = second;
      w[3] = first;
    }
  }
  for (int i = 0; i < 4; i += 2) {
    const Ints one = SIMD(mul_epu32)(c[0][2 - i], factors[i / 2]);
    const Ints other = SIMD(mul_epu32)(c[1][2 - i], factors[i / 2]);
    const Ints keyed = BITS(xor)(join<low>(c[0][i + 1], c[1][i + 1]), keys[9][i / 2]);
    random[i] = BITS(xor)(join<high>(one, other), keyed);
    random[i + 1] = join<low>(one, other);
  }
}

Floats unsigned_to_floats(Ints word) {
#if defined(__AVX512DQ__)
  return _mm512_cvtepu32_ps(word);
#else
  return _mm256_fmadd_ps(_mm256_cvtepi32_ps(_mm256_srli_epi32(word, 16)), floats(0x1p16F),
                         _mm256_cvtepi32_ps(_mm256_and_si256(word, words(0xFFFF))));
#endif
}

// Four polynomials in lockstep, as one alone would wait for each of its own fmas.
template <int Terms>
void horner(const Floats* x, const float (&coefficients)[Terms], Floats* sums) {
  for (int i = 0; i < 4; ++i) sums[i] = floats(coefficients[0]);
  for (int term = 1; term < Terms; ++term) {
    for (int i = 0; i < 4; ++i) sums[i] = SIMD(fmadd_ps)(sums[i], x[i], floats(coefficients[term]));
  }
}

// Eight words to the Gaussians of eight steps, which lie `block` apart.
void box_muller(const Ints* random, float* gaussians) {
  Floats exponent[4];
  Floats f[4];
  for (int i = 0; i < 4; ++i) {
    const Floats u =
        SIMD(fmadd_ps)(unsigned_to_floats(random[2 * i]), floats(0x1p-32F), floats(0x1p-33F));
    const Ints shifted = SIMD(sub_epi32)(BITS(castps)(u), words(0x3F3504F3));
    exponent[i] = SIMD(cvtepi32_ps)(SIMD(srai_epi32)(shifted, 23));
    const Ints near_one = SIMD(add_epi32)(BITS(and)(shifted, words(0x7FFFFF)), words(0x3F3504F3));
    f[i] = SIMD(sub_ps)(AS_FLOATS(near_one), floats(1));
  }
  Floats radius[4];
  horner(f,
         {-0.170666263F, 0.285385162F, -0.29954803F, 0.331559867F, -0.399118662F, 0.500027061F,
          -0.666683853F, 0.99999994F, -2.0F},
         radius);
  Floats a[4];
  Floats square[4];
  for (int i = 0; i < 4; ++i) {
    const Floats squared_radius =
        SIMD(fmadd_ps)(exponent[i], floats(-0x1.62e43p+0F), SIMD(mul_ps)(f[i], radius[i]));
    const Ints angle = random[2 * i + 1];
    radius[i] =
        SIMD(xor_ps)(SIMD(sqrt_ps)(squared_radius), AS_FLOATS(BITS(and)(angle, words(1U << 31U))));
    a[i] = SIMD(fmadd_ps)(SIMD(cvtepi32_ps)(SIMD(add_epi32)(angle, angle)), floats(0x1p-31F),
                          floats(0x1p-31F));
    square[i] = SIMD(mul_ps)(a[i], a[i]);
  }
  Floats series[4];
  horner(square, {0.000858134474F, -0.0208105147F, 0.253650665F, -1.23369825F, 0.99999994F},
         series);
  for (int i = 0; i < 4; ++i) {
    SIMD(store_ps)(gaussians + 2 * i * block, SIMD(mul_ps)(radius[i], series[i]));
  }
  horner(square, {0.000151671702F, -0.00467414362F, 0.0796899199F, -0.645963788F, 1.57079637F},
         series);
  for (int i = 0; i < 4; ++i) {
    const Floats gaussian = SIMD(mul_ps)(SIMD(mul_ps)(radius[i], a[i]), series[i]);
    SIMD(store_ps)(gaussians + (2 * i + 1) * block, gaussian);
  }
}

class Noise {
 public:
  explicit Noise(std::uint64_t seed) {
    for (std::uint32_t round = 0; round < 10; ++round) {
      keys_[round][0] = words(static_cast<std::uint32_t>(seed) + round * 0x9E3779B9U);
      keys_[round][1] = words(static_cast<std::uint32_t>(seed >> 32U) + round * 0xBB67AE85U);
    }
  }

  __attribute__((noinline, flatten)) void fill(int first_path, int first_step) {
    alignas(Ints) static constexpr int lanes[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                  8, 9, 10, 11, 12, 13, 14, 15};
    for (int lane = 0; lane < block; lane += float_lanes) {
      const Ints paths = SIMD(add_epi32)(words(first_path + lane),
                                         BITS(load)(reinterpret_cast<const Ints*>(lanes)));
      Ints random[tile_steps];
#pragma GCC unroll 1
      for (int n = 0; n < tile_steps; n += 4) {
        philox(keys_, (first_step + n) / 4, paths, random + n);
      }
#pragma GCC unroll 1
      for (int n = 0; n < tile_steps; n += 8) box_muller(random + n, tile_[n] + lane);
    }
  }

  [[nodiscard]] const float* at(int step) const { return tile_[step]; }

 private:
  Ints keys_[10][2];
  alignas(Floats) float tile_[tile_steps][block];
};

}  // namespace

// In both functions `paths` and `steps` are multiples of 64.
extern "C" double mean_energy(const Oscillator* model, std::uint64_t seed, int paths, int steps) {
  Noise noise(seed);
  double total = 0;
  for (int first = 0; first < paths; first += block) {
    Doubles x[vectors] = {};
    Doubles v[vectors] = {};
    for (int done = 0; done < steps; done += tile_steps) {
      noise.fill(first, done);
      for (int n = 0; n < tile_steps; ++n) {
        for (int i = 0; i < vectors; ++i) {
          const Doubles gaussian = LOAD_WIDENED(noise.at(n) + i * double_lanes);
          Doubles free = SIMD(mul_pd)(SIMD(set1_pd)(model->kick), gaussian);
          free = SIMD(fnmadd_pd)(SIMD(set1_pd)(model->spring), x[i], free);
          free = SIMD(fmadd_pd)(SIMD(set1_pd)(model->kept), v[i], free);
          x[i] = SIMD(fmadd_pd)(SIMD(set1_pd)(model->h), v[i], x[i]);
          const Doubles raised = SIMD(max_pd)(free, SIMD(set1_pd)(-model->grip));
          v[i] = SIMD(sub_pd)(free, SIMD(min_pd)(raised, SIMD(set1_pd)(model->grip)));
        }
      }
    }
    for (int i = 0; i < vectors; ++i) {
      const Doubles energy = (model->m * v[i] * v[i] + model->k * x[i] * x[i]) / 2;
      for (int lane = 0; lane < double_lanes; ++lane) total += energy[lane];
    }
  }
  return total / paths;
}

// The same Gaussians and no steps. The sum of a few keeps the work from being optimised away.
extern "C" double noise_alone(std::uint64_t seed, int paths, int steps) {
  Noise noise(seed);
  double total = 0;
  for (int first = 0; first < paths; first += block) {
    for (int done = 0; done < steps; done += tile_steps) {
      noise.fill(first, done);
      total += *noise.at(0);
    }
  }
  return total;
}
