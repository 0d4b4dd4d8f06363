// The schemes of constrained SDEs.
#pragma once

#include "host/schemes/request.hpp"

namespace stiction::schemes {

void prepare_project_old_normal(const Request& request, model::Stepper& stepper);
void prepare_project_nearest(const Request& request, model::Stepper& stepper);
void prepare_project_predicted_normal(const Request& request, model::Stepper& stepper);
void prepare_tangent_euler(const Request& request, model::Stepper& stepper);
void prepare_project_heun(const Request& request, model::Stepper& stepper);

}  // namespace stiction::schemes
