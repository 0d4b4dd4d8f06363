#include "host/support/version.hpp"

namespace stiction {

std::string_view program_version() { return STICTION_VERSION; }

}  // namespace stiction
