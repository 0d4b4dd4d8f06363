// A figure as plain data, for another plotting library.
#pragma once

#include "host/plot/figure.hpp"
#include "host/result/json.hpp"

namespace stiction::plotting {

result::Json figure_json(const Figure& figure);

}  // namespace stiction::plotting
