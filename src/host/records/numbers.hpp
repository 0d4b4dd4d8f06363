// Numbers as spreadsheets and Fortran programs write them.
#pragma once

#include <optional>
#include <string_view>

namespace stiction::records {

// A finite number that fills the cell: 1.5, +.15E+01, 0.15D+01, 0.15+001 or 1,5.
std::optional<double> parse_number(std::string_view cell);

inline bool is_number(std::string_view cell) { return parse_number(cell).has_value(); }

// Whether a number's comma could mark thousands, as in 1,250 but not in 0,250 or 1,25.
bool may_group_thousands(std::string_view cell);

// Such as NaN, or a spreadsheet's #N/A.
bool marks_missing_value(std::string_view cell);

}  // namespace stiction::records
