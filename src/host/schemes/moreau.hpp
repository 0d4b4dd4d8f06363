// What kernel::Moreau needs generated.
#pragma once

#include "host/schemes/request.hpp"

namespace stiction::schemes {

Prepare prepare_moreau;

}  // namespace stiction::schemes
