// The system whose peaks make a study's spectrum: a linear oscillator on a ground that moves with
// one of the study's inputs.
#pragma once

#include "host/commands/shared/jobs.hpp"
#include "host/model/reading.hpp"

namespace stiction::commands {

// The places of its observables.
inline constexpr std::size_t peak_displacement = 0;
inline constexpr std::size_t peak_ground = 1;

// Reads only the names of the study's model that its inputs may use.
void declare_oscillator(model::Scope& scope, const model::Field& model);
void finish_oscillator(const model::Draft& draft);

// Its parameter for the period, and the study's periods.
const Scan& periods_of(const model::Variant& variant);

}  // namespace stiction::commands
