// Remedies for notation that comes from papers and other languages.
#pragma once

#include <string>
#include <string_view>

#include "host/expr/syntax.hpp"

namespace stiction::expr {

// For an unknown name such as xi, xi_1 or ξ; otherwise "".
std::string_view white_noise_hint(std::string_view name);

// For x(t - 1) or x[t - 1], where x changes along a path; otherwise "".
std::string delay_hint(const Syntax& use);

}  // namespace stiction::expr
