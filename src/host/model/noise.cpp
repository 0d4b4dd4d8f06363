#include "host/model/noise.hpp"

#include <algorithm>
#include <array>

#include "kernels/noise/source.hpp"

namespace stiction::model {

std::span<const NoiseSource> noise_sources() {
  static constexpr std::array sources{
      NoiseSource{Increments::Gaussian, "gaussian", "GaussianSource",
                  kernel::GaussianSource<float>::steps_per_counter},
      NoiseSource{Increments::Matched, "matched", "MatchedSource",
                  kernel::MatchedSource<float>::steps_per_counter},
  };
  return sources;
}

const NoiseSource& noise_source(Increments increments) {
  const std::span<const NoiseSource> all = noise_sources();
  return *std::ranges::find(all, increments, &NoiseSource::increments);
}

kernel::u64 stream_key(std::uint64_t seed, const std::string& name) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
  return seed ^ hash;
}

}  // namespace stiction::model
