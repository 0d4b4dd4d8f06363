// Whether pathwise derivatives have the right mean.
#pragma once

#include <string_view>

#include "host/model/builder.hpp"
#include "host/model/sweep.hpp"

namespace stiction::checks {

// The remedy where they do not.
inline constexpr std::string_view use_a_sweep =
    "Sweep the value instead, and take finite differences. They are precise, because sweep points "
    "share their noise (common random numbers).";

// Of a model with its observables and sensitivities. Throws InputError at `place`.
void check_differentiable(model::Builder& builder, const model::Grid& grid,
                          const model::Sweep& sweep, const Place& place);

}  // namespace stiction::checks
