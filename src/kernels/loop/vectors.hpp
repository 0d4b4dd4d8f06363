// The loop over a run of steps and a block's vectors.
#pragma once

#include "kernels/loop/block.hpp"

namespace stiction::kernel {

// How many vectors, each of which keeps `Values`, stay in a CPU's registers together. Each hides
// the latency of the others. It is 0 where they do not fit, or where copies of the step would only
// cost compile time.
template <class Model, class Real, int Values>
inline constexpr int vectors_in_registers =
    Block<Model, Real>::vectors<4 || tangents<Real> != 0 || Model::step_operations> 32 ||
            Model::shared_angles > 0 || Values > 5
        ? 0
    : Values > 3 ? 2
                 : 4;

// The vectors share their constants too, or these would crowd the state out.
template <int Count, class Model, class Real, class Kept, class Body>
STICTION_INLINE void step_in_registers(const Block<Model, Real>& block, Kept* kept, int first,
                                       int steps, const Body& body) {
  constexpr int count = Block<Model, Real>::constants;
  Real constants[at_least_one<count>];
  STICTION_UNROLLED
  for (int i = 0; i < count; ++i) constants[i] = block.at(0, nullptr).constants[i];
  Kept held[Count];
  STICTION_UNROLLED
  for (int v = 0; v < Count; ++v) held[v].assign(kept[first + v]);
  STICTION_ROLLED
  for (int i = 0; i < steps; ++i) {
    STICTION_UNROLLED
    for (int v = 0; v < Count; ++v)
      body(i, first + v,
           Instant<Real>{constants, nullptr, nullptr, nullptr, block.event_noise(first + v)},
           held[v]);
  }
  STICTION_UNROLLED
  for (int v = 0; v < Count; ++v) kept[first + v].assign(held[v]);
}

// Calls body(i, v, at, kept[v]) for each step i in turn and each vector v, where `at` lacks only
// its row. Kept::assign copies number by number, as g++ copies a struct through narrower registers.
// On a GPU, a loop of at most `Unrolled` steps is written out.
template <int InRegisters, int Unrolled = 0, class Model, class Real, class Kept, class Body>
STICTION_INLINE void step_vectors(const Block<Model, Real>& block, Kept* kept, int steps,
                                  const Body& body) {
  if constexpr (Block<Model, Real>::lanes == 1 && Unrolled > 0) {
    STICTION_UNROLLED
    for (int i = 0; i < Unrolled; ++i) {
      if (i < steps) body(i, 0, block.at(0, nullptr), kept[0]);
    }
  } else {
    int first = 0;
    if constexpr (InRegisters > 0) {
      STICTION_ROLLED
      for (; block.is_homogeneous() && first + InRegisters <= block.used(); first += InRegisters) {
        step_in_registers<InRegisters>(block, kept, first, steps, body);
      }
    }
    STICTION_ROLLED
    for (int i = 0; first < block.used() && i < steps; ++i) {
      STICTION_ROLLED_ON_CPU
      for (int v = first; v < block.used(); ++v) body(i, v, block.at(v, nullptr), kept[v]);
    }
  }
}

}  // namespace stiction::kernel
