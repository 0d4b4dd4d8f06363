// The "spectrum" of a study.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/model/study.hpp"

namespace stiction::commands {

std::optional<model::Field> spectrum_setting(const model::Field& study, const std::string& key);

// These throw InputError.
std::vector<double> read_periods(const model::Study& study);
double read_spectrum_damping(const model::Field& study);

}  // namespace stiction::commands
