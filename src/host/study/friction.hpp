// Dry friction, as a law and as a part of a contact.
#pragma once

#include <functional>
#include <string>

#include "host/study/scope.hpp"

namespace stiction::study {

// Calls `body` at each turn of the loops in `field`, with the expressions that it stands for.
void each_turn(Scope& scope, const Field& field,
               const std::function<void(const expr::Vector&, const Locals&)>& body);

// `sliding` is the key of its threshold or coefficient, and `on` the field that gave its slip.
model::Friction read_friction(Scope& scope, const Field& field, const std::string& sliding,
                              const Field& on, const expr::Vector& slip, const Locals& locals);

// `field` is the law or the contact.
void warn_of_noise_at_rest(model::Builder& builder, const Field& field,
                           const model::Friction& friction,
                           std::optional<expr::Expr> rate_of_gap = {});

// As a law on its variables, unless it must be solved together with other forces.
void add_friction_law(Scope& scope, const Field& on, model::Friction friction);

// Throws InputError at `on` unless each component is linear in a mechanical model's velocities.
void require_linear_slip(const model::Model& model, const Field& on, const expr::Vector& slip);

// Once all laws are read.
void couple_friction_if_needed(model::Builder& builder);

}  // namespace stiction::study
