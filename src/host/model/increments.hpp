// The study's "increments": which commands may use matched ones, and which observables they spoil.
#pragma once

#include "host/model/scope.hpp"
#include "host/model/study.hpp"

namespace stiction::model {

// Matched ones are refused if there is a reason `why_not`.
Increments read_increments(const Field& root, std::string_view why_not);

// Matched increments keep the means of what is smooth on the scale of one step's noise. This warns
// of all else: of what jumps, and of kinks that only a few steps' noise blurs.
void warn_of_matched_shape(Scope& scope, const Field& given);

}  // namespace stiction::model
