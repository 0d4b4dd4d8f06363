// The result of "estimate".
#pragma once

#include "host/analysis/multilevel.hpp"
#include "host/io/json.hpp"

namespace stiction::io {

// One entry of "results".
Json multilevel_result(const model::Study& study, const model::Variant& variant, std::size_t point,
                       const analysis::Multilevel& multilevel);

}  // namespace stiction::io
