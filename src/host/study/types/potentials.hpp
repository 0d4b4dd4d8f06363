// The keys that mechanical models and rigid bodies have in common: potentials and heat baths.
#pragma once

#include <string_view>

#include "host/study/scope.hpp"

namespace stiction::study {

// Reads "potential", and defines `energy` and `kinetic_temperature`.
void read_potential(Scope& scope, const Field& model, model::Mechanics& mechanics);

// Adds the noise of the baths and of "stochastic_potentials". `temperatures` is empty if there is
// no bath.
void read_noise(Scope& scope, const Field& model, const expr::Vector& temperatures,
                model::Mechanics& mechanics);

// Refuses `values`, which `field` gave, if they depend on a velocity.
void require_no_velocity(const model::Mechanics& mechanics, const Field& field,
                         const expr::Vector& values, std::string_view remedy);

}  // namespace stiction::study
