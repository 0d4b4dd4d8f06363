// The entries of "results" for a record's spectrum and for an identified model.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/analysis/identification.hpp"
#include "host/io/json.hpp"

namespace stiction::io {

// From the pseudo-accelerations of the unscaled `ground`.
Json spectrum_entry(const std::vector<double>& periods, const std::vector<double>& peaks,
                    const std::vector<double>& ground, double damping, double scale);

Json identify_entry(const analysis::Identified& found, std::size_t samples, bool has_damping);

// What a user should know before relying on the model.
std::vector<std::string> identify_cautions(const analysis::Identified& found);

}  // namespace stiction::io
