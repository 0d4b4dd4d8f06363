// The functions with which kernel::StageEquations solves an implicit step.
#pragma once

#include <cstddef>
#include <vector>

#include "host/model/scope.hpp"

namespace stiction::model {

// `drift` takes its expressions of time as its first `signals` arguments. Refuses a system that is
// too large.
void add_stage_equations(const Model& model, const Field& scheme, const std::vector<Expr>& drift,
                         std::size_t signals, std::size_t stages, Stepper& stepper);

}  // namespace stiction::model
