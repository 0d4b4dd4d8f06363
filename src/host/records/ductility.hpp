// Constant-ductility spectra, of elastic-perfectly plastic oscillators.
#pragma once

#include <span>
#include <vector>

#include "host/records/response_spectrum.hpp"

namespace stiction::records {

// By ductility and then by period: the largest yield force over mass at which the peak displacement
// is that many yield displacements. Each ductility is at least 1.
std::vector<std::vector<double>> yield_accelerations(std::span<const double> times,
                                                     std::span<const double> ground,
                                                     const Oscillators& oscillators,
                                                     std::span<const double> ductilities);

}  // namespace stiction::records
