// The entries of "results" for the spectrum of a study, and of a record.
#pragma once

#include <vector>

#include "host/ensemble/joiner.hpp"
#include "host/io/json.hpp"
#include "host/model/study.hpp"

namespace stiction::io {

// The entry whose members are the periods of a spectrum.
Json study_spectrum_entry(const model::Study& study, const std::vector<ensemble::Member>& members);

// From the pseudo-accelerations of the unscaled `ground`.
Json record_spectrum_entry(const std::vector<double>& periods, const std::vector<double>& peaks,
                           const std::vector<double>& ground, double damping, double scale);

}  // namespace stiction::io
