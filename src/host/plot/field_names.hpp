// Names in a result that its writers and its readers both list.
#pragma once

#include <array>

namespace stiction::plotting {

// In the order of commands::LadderLayout.
inline constexpr std::array strong_errors{"sup", "nodes", "final"};

}  // namespace stiction::plotting
