// Filtered white noise as an input: the spectra of Kanai and Tajimi, of Clough and Penzien, of
// Ornstein and Uhlenbeck, and the band-pass one.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

// Adds a filter to the model, and gives the input: its output times its envelope.
expr::Expr read_filter(Scope& scope, const std::string& name, const Field& input);

}  // namespace stiction::study
