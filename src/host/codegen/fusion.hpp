// Rewrites the arithmetic of a step to take fewer operations.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "host/expr/graph.hpp"

namespace stiction::codegen {

// The factors that are gathered into one coefficient, such as h k / m, which a kernel then works
// out ahead.
enum class Gathering { None, Parameters, ParametersAndStep };

// Division by what is fixed for a path becomes a product, coefficients are gathered, and a product
// that is added becomes an fma. A coefficient never absorbs a term, as in 1 - h c.
//
// A sum whose terms could cancel or mirror another's, as in x - x0 or in two opposed forces, keeps
// the roundings that it was written with. What a function or a comparison reads is not touched.
std::vector<expr::Expr> fused(std::span<const expr::Expr> roots, Gathering gathering,
                              const std::set<std::size_t>& noisy_states = {});

}  // namespace stiction::codegen
