// Lets a model's walls, extremes, first times and `stop` see the Brownian bridge between grid
// points.
#pragma once

#include "host/model/builder.hpp"

namespace stiction::schemes {

// Once all observables and schemes are read. Throws InputError at `place` past the limit on size.
void add_bridge(model::Builder& builder, const Place& place);

// Whether the model has no bridge, and one would change it.
bool would_gain_from_bridge(const model::Model& model);

// Whether its grid misses crossings, with or without a bridge, which gives a bias of order 1/2.
bool misses_crossings(const model::Model& model);

}  // namespace stiction::schemes
