// The "sweep" of a study.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/model/sweep.hpp"
#include "host/study/field.hpp"

namespace stiction::study {

// The axes of "sweep", the inputs' lists of records, "zip" and "pool".
model::Sweep read_sweep(const Field& study);

// A number, or an expression without names, such as "pi/4".
double constant_number(const Field& field);

// A list of those, or {"from", "to", "count", "log"}.
std::vector<double> read_values(
    const Field& field, const std::function<double(const Field&)>& number = constant_number);

// "x3" for "x[3]". Any other key is itself.
std::string plain_name(const std::string& key);

}  // namespace stiction::study
