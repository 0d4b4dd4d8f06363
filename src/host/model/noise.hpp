// The sources of the noise, and the Philox keys of named streams.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "kernels/lanes/platform.hpp"

namespace stiction::model {

enum class Increments { Gaussian, Matched };

struct NoiseSource {
  Increments increments;
  const char* name;    // in a study, and in the hash that gives its key
  const char* kernel;  // its template in kernels/noise/source.hpp
  int steps_per_counter;
};

std::span<const NoiseSource> noise_sources();
const NoiseSource& noise_source(Increments increments);

// The seed XOR the name's FNV-1a hash. Such keys can cancel or swap, so a new kind of stream takes
// seeded_hash.
kernel::u64 stream_key(std::uint64_t seed, const std::string& name);

}  // namespace stiction::model
