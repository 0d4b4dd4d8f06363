// The schemes of mechanical models and of rigid bodies.
#pragma once

#include <string>

#include "host/schemes/request.hpp"

namespace stiction::schemes {

// What kernel::Mechanical needs.
void add_motion(const model::Model& model, const Place& place, model::Stepper& stepper);

void prepare_variational_euler(const Request& request, model::Stepper& stepper);
void prepare_baoab(const Request& request, model::Stepper& stepper);
void prepare_mechanical_euler(const Request& request, model::Stepper& stepper);
void prepare_mechanical_implicit_euler(const Request& request, model::Stepper& stepper);

// Refuses all but a point mass on one surface.
void require_point_on_surface(const model::Model& model, const std::string& scheme,
                              const Place& place);
void prepare_geodesic(const Request& request, model::Stepper& stepper);

void prepare_rigid_variational_euler(const Request& request, model::Stepper& stepper);
void prepare_rigid_splitting(const Request& request, model::Stepper& stepper);

}  // namespace stiction::schemes
