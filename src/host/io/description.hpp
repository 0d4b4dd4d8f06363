// A study as it was understood, for "check".
#pragma once

#include "host/model/study.hpp"
#include "stiction/stiction.hpp"

namespace stiction::io {

Report describe(const model::Study& study);

}  // namespace stiction::io
