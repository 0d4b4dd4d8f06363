// The "spectrum" of a study.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/study/study.hpp"

namespace stiction::commands {

std::optional<study::Field> spectrum_setting(const study::Field& study, const std::string& key);

// These throw InputError.
std::vector<double> read_periods(const study::Study& study);
double read_spectrum_damping(const study::Field& study);

}  // namespace stiction::commands
