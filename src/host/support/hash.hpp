#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace stiction {

// XXH3's 128 bits, as 32 hexadecimal digits. It guards against accidents, not against attackers.
std::string content_hash(std::string_view bytes);

std::string columns_hash(std::initializer_list<std::span<const double>> columns);
inline constexpr std::size_t hash_length = 32;

// XXH64, in which every bit of the seed and of the bytes moves every bit of the result.
std::uint64_t seeded_hash(std::uint64_t seed, std::string_view bytes);

}  // namespace stiction
