// Columns of text for a terminal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/stats/estimate.hpp"

namespace stiction::result {

using Row = std::vector<std::string>;

// Pads each column to its widest cell, and leaves out any column that is empty below its heading.
std::string aligned(const std::vector<Row>& rows);

// The value to the second digit of its error, as in "0.7479 ± 0.0012". NaN is "-".
std::string with_error(double value, double standard_error);
std::string with_error(stats::Estimate estimate);

// Empty if there is none.
std::string with_error(const std::optional<stats::Estimate>& estimate);

std::string rounded(double value, int digits = 6);

// Empty for 0, so that a column of zeros is left out.
std::string unless_zero(std::int64_t count);

}  // namespace stiction::result
