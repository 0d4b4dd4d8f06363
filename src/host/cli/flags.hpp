// The library names its options in backquotes, and here they become flags.
#pragma once

#include <string>

namespace stiction::cli {

// "`backend=cpu`" becomes "--backend cpu". Other text in backquotes stays.
std::string with_flags(std::string message);

}  // namespace stiction::cli
