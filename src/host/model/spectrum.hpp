// The "spectrum" of a study: a linear oscillator under one of its inputs, in the place of its
// model.
#pragma once

#include "host/model/sweep.hpp"
#include "host/model/timing.hpp"
#include "host/model/tracking.hpp"

namespace stiction::model {

// The places of the oscillator's observables.
inline constexpr std::size_t peak_displacement = 0;
inline constexpr std::size_t peak_ground = 1;

void check_spectrum_keys(const Field& study);
Axis read_periods(const Field& study);
double read_spectrum_damping(const Field& study);

// Reads only the names of the study's model that its inputs may use.
void declare_oscillator(Scope& scope, const Field& model);
void finish_oscillator(Scope& scope, Tracking& tracking, const Grid& grid, const Field& study,
                       const Axis& periods);

}  // namespace stiction::model
