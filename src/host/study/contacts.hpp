// The "contacts" of a mechanical model.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

void read_contacts(Scope& scope, const Field& contacts);

}  // namespace stiction::study
