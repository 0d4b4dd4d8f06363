// Names in a result that its writers and its readers both list.
#pragma once

#include <array>

namespace stiction::io {

// In the order of ensemble::LadderLayout.
inline constexpr std::array strong_errors{"sup", "nodes", "final"};

// Of a spectrum. Each is the one before times the angular frequency.
inline constexpr std::array ordinates{"displacement", "pseudo_velocity", "pseudo_acceleration"};

}  // namespace stiction::io
