// The schemes of an SDE that reach beyond order 1. Each is Euler's step with a longer increment.
#pragma once

#include "host/schemes/request.hpp"

namespace stiction::schemes {

Prepare prepare_srk;
Prepare prepare_weak2;

}  // namespace stiction::schemes
