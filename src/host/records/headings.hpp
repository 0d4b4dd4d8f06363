// What the text above a table's columns says about them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "host/records/record.hpp"

namespace stiction::records {

// Rows of names or units, one cell a column, starting with the row nearest to the numbers.
using Headings = std::vector<std::vector<std::string>>;

// The columns that `name` fits best: exactly, or else in any letter case, or else without a unit.
std::vector<std::size_t> columns_called(const Headings& headings, std::string_view name);

std::vector<std::size_t> time_columns(const Headings& headings);

// All that stands above a column, from the top down.
std::string heading_of(const Headings& headings, std::size_t column);

bool names_time(std::string_view heading);
bool names_row_numbers(std::string_view heading);

// A unit of time other than the second that the heading gives, or "".
std::string other_time_unit(std::string_view heading);

// By the last word or unit in the text that tells.
Record::Quantity quantity_in(std::string_view text);

// Such as g or cm/s^2, however the text spells it, or "".
std::string acceleration_unit(std::string_view text);

}  // namespace stiction::records
