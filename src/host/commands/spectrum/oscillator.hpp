// The system whose peaks make a study's spectrum: a linear oscillator on a ground that moves with
// one of the study's inputs.
#pragma once

#include "host/commands/shared/jobs.hpp"
#include "host/study/reading.hpp"

namespace stiction::commands {

// The places of its observables.
inline constexpr std::size_t peak_displacement = 0;
inline constexpr std::size_t peak_ground = 1;

// Reads only the names of the study's model that its inputs may use.
study::Reading::Finish read_oscillator(study::ModelReader& reader, const study::Study& study);

// Its parameter for the period, and the study's periods.
const Scan& periods_of(const model::Variant& variant);

}  // namespace stiction::commands
