#include "host/support/hash.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace stiction {

std::string content_hash(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.empty() ? "" : bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string columns_hash(std::initializer_list<std::span<const double>> columns) {
  std::string hashes;
  for (const std::span<const double> column : columns) {
    hashes += content_hash(
        std::string_view(reinterpret_cast<const char*>(column.data()), column.size_bytes()));
  }
  return content_hash(hashes);
}

std::uint64_t seeded_hash(std::uint64_t seed, std::string_view bytes) {
  return XXH64(bytes.empty() ? "" : bytes.data(), bytes.size(), seed);
}

}  // namespace stiction
