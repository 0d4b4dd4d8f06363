// The "zip" of a study: groups of sweep keys and record lists that advance together.
#pragma once

#include <string>
#include <vector>

#include "host/model/sweep.hpp"
#include "host/study/field.hpp"

namespace stiction::study {

// Each group's keys, in their plain spelling.
std::vector<std::vector<std::string>> zipped_keys(const Field& study);

// Marks the zipped axes, and moves each behind the first key of its group.
void zip_axes(const Field& study, std::vector<model::Axis>& axes);

}  // namespace stiction::study
