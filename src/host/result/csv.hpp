// Cells of a CSV file, as RFC 4180 has them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stiction::result {

// Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_text(std::string_view text);

// The shortest digits that read back exactly. NaN is an empty cell.
std::string csv_number(double value);

// A name that is already taken gets a leading `prefix`, until it is not.
std::string distinct_heading(std::string name, const std::vector<std::string>& taken,
                             std::string_view prefix);

}  // namespace stiction::result
