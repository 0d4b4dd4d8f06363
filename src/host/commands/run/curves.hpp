// Correlations, spectra and densities, from their cells among the samples.
#pragma once

#include "host/commands/run/entry.hpp"
#include "host/commands/shared/points.hpp"

namespace stiction::commands {

std::vector<ObservedCurve> analyse_curves(const Ensemble& ensemble);

}  // namespace stiction::commands
