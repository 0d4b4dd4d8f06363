// A result file as it comes from the disk. It may be damaged, so its readers use at() and never [].
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/result/json.hpp"

namespace stiction::plotting {

using result::Json;
using result::number;
using result::to_text;

// Checks the outline: format, command, and results that each have a point. Throws InputError.
Json read_result(const std::filesystem::path& file);

// These throw Json::exception for a value of another type. Null is NaN.
double real(const Json& value);
std::vector<double> reals(const Json& list);

// Lists that go together. Throws InputError unless `list` has `count` items.
std::vector<double> reals(const Json& list, std::size_t count);

// The same for a member that may be absent, and then is all NaN.
std::vector<double> reals_if_any(const Json& object, const std::string& key, std::size_t count);

// A value of a sweep or a setting, on one line.
std::string spelled_out(const Json& value);

}  // namespace stiction::plotting
