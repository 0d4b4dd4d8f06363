// The functions that observe contacts and friction by their names.
#pragma once

#include <map>
#include <string>

#include "host/study/scope.hpp"

namespace stiction::study {

// impacts, normal_force and stuck.
void add_contact_functions(Scope& scope);

// What the contacts and frictions of that name under "moreau" added to each velocity in the last
// step.
std::map<std::size_t, expr::Expr> contact_reactions(const model::Model& model,
                                                    const std::string& name);

}  // namespace stiction::study
