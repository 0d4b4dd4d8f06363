#pragma once

#include <string>
#include <vector>

#include "host/analysis/identification.hpp"
#include "host/io/json.hpp"
#include "host/model/study.hpp"

namespace stiction::io {

// Warnings about figures that are there but should not be relied on.
std::vector<std::string> cautions(const model::Study& study, const Json::array_t& results);

std::vector<std::string> cautions(const analysis::Identified& found);

}  // namespace stiction::io
