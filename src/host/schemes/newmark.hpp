// Newmark's method.
#pragma once

#include "host/schemes/request.hpp"

namespace stiction::schemes {

void require_no_laws(const model::Model& model, const std::string& scheme, const Place& place);
void prepare_newmark(const Request& request, model::Stepper& stepper);

}  // namespace stiction::schemes
