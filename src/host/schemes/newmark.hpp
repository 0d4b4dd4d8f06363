// Newmark's method, and what the other schemes must know of springs.
#pragma once

#include "host/schemes/request.hpp"

namespace stiction::schemes {

void require_no_laws(const model::Model& model, const std::string& scheme, const Place& place);
void prepare_newmark(const Request& request, model::Stepper& stepper);

// For any other scheme, once it is prepared. Throws InputError if it is implicit.
void check_springs(const Request& request, const model::Stepper& stepper);

}  // namespace stiction::schemes
