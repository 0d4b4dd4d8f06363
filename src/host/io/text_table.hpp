// Columns of text for a terminal.
#pragma once

#include <string>
#include <vector>

#include "host/io/json.hpp"

namespace stiction::io {

using Row = std::vector<std::string>;

// Pads each column to its widest cell, and leaves out any column that is empty below its heading.
std::string aligned(const std::vector<Row>& rows);

// The value to the second digit of its error, as in "0.7479 ± 0.0012". NaN is "-".
std::string with_error(double value, double standard_error);

std::string rounded(double value, int digits = 6);

// A sweep's value.
std::string value_text(const Json& value);

// A sweep point's keys, or its values, and then `own`.
Row sweep_headings(const Json& point, const Row& own);
Row sweep_cells(const Json& point, const Row& own);

// Nothing, unless there are more sweep points than are shown.
std::string note_of_omitted(std::size_t points, std::size_t shown);

// The figure under `key`, with its "stderr".
std::string estimate_text(const Json& estimate, const char* key = "mean");

}  // namespace stiction::io
