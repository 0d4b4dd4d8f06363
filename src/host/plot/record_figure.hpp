// A record against time.
#pragma once

#include "host/plot/figure.hpp"
#include "host/records/record.hpp"

namespace stiction::plotting {

// An acceleration has its velocity beside it.
Figure record_figure(const records::Record& record);

}  // namespace stiction::plotting
