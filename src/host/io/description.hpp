// A study as it was understood, for "check".
#pragma once

#include "host/model/study.hpp"
#include "stiction/types.hpp"

namespace stiction::io {

Report describe(const model::Study& study, std::string_view version);

}  // namespace stiction::io
