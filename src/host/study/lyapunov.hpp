// The observable "lyapunov".
#pragma once

#include "host/model/sweep.hpp"
#include "host/model/tracking.hpp"
#include "host/study/scope.hpp"

namespace stiction::study {

// `field` is the key's value. It refuses a model whose tangent would be wrong.
model::Expr read_lyapunov(Scope& scope, model::Tracking& tracking, const model::Sweep& sweep,
                          const Field& field, double from);

}  // namespace stiction::study
