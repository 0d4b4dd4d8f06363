// Signs that the levels of an estimate do not show its bias.
#pragma once

#include "host/commands/estimate/level_sum.hpp"

namespace stiction::commands {

// Whether the differences between grids have failed to shrink, and have not clearly fallen since.
// However small they are, the limit may then be anywhere.
bool has_growing_differences(const LevelSum& sum);

// Whether the differences may fall so slowly that their fitted series understates the bias.
bool has_doubtful_order(const LevelSum& sum, double tolerance);

}  // namespace stiction::commands
