// The generalised Prandtl model: a mass on a spring, a damper and elastoplastic elements, all in
// parallel (Bernardin's thesis, 2004, (3.24)).
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

void read_prandtl(Scope& scope, const Field& model);

// Refuses an element that starts beyond its threshold, or lets it slip back to there.
void finish_prandtl(Scope& scope, const Field& model, bool project_initial);

}  // namespace stiction::study
