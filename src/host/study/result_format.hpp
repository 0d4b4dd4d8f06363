// The version of the result file, which is read as a study too.
#pragma once

#include <string>
#include <string_view>

namespace stiction::study {

inline constexpr int result_format = 1;

// Why a result of another format cannot be read.
std::string unknown_format(std::string_view format);

}  // namespace stiction::study
