// The functions with which kernel::StageEquations solves an implicit step.
#pragma once

#include <cstddef>
#include <vector>

#include "host/model/model.hpp"

namespace stiction::schemes {

// `drift` takes its expressions of time as its first `signals` arguments. Refuses a system that is
// too large.
void add_stage_equations(const model::Model& model, const Place& place,
                         const std::vector<expr::Expr>& drift, std::size_t signals,
                         std::size_t stages, model::Stepper& stepper);

}  // namespace stiction::schemes
