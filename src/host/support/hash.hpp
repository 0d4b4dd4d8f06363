#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace stiction {

// XXH3's 128 bits, as 32 hexadecimal digits. It guards against accidents, not against attackers.
std::string content_hash(std::string_view bytes);

inline constexpr std::size_t hash_length = 32;

}  // namespace stiction
