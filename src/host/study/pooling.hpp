// What the records of a "pool" must have in common to make one sample.
#pragma once

#include "host/study/study.hpp"

namespace stiction::study {

// Takes the series from records whose grids differ, and refuses what cannot do without one grid.
void match_pooled_variants(Study& study, bool needs_one_grid);

}  // namespace stiction::study
