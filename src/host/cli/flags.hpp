// The library names its options in backquotes, and here they become flags.
#pragma once

#include <string>

namespace stiction::cli {

// "`backend=cpu`" becomes "--backend cpu". Other text in backquotes stays.
std::string with_flags(std::string message);

// The same for a result's text, in which only what follows ", add" is an option. The rest may hold
// the user's own names.
std::string with_flags_in_hints(std::string text);

}  // namespace stiction::cli
