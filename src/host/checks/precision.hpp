// Warnings about what single precision cannot resolve.
#pragma once

#include <cstdint>
#include <optional>

#include "host/model/builder.hpp"

namespace stiction::checks {

// Past this, the rounding of single precision can add up to a part in a thousand.
inline constexpr std::int64_t most_steps_in_single = 1 << 15;

void warn_of_lost_steps(model::Builder& builder, const Place& precision, double step);
void warn_of_lost_squares(model::Builder& builder, const Place& precision, double step);
std::optional<Diagnostic> find_distant_times(const model::Grid& grid, const Place& place);

}  // namespace stiction::checks
