// The values of options, from their text. These throw InputError, which names the option.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stiction/types.hpp"

namespace stiction::cli {

std::uint64_t read_count(const std::string& option, const std::string& text, double most);
double read_number(const std::string& option, const std::string& text);

// Parted by commas.
std::vector<double> read_numbers(const std::string& option, const std::string& text);

// In seconds.
double read_duration(const std::string& option, const std::string& text);

Shard read_shard(const std::string& text);

}  // namespace stiction::cli
