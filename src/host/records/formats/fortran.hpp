// Numbers in fields of a fixed width, which may touch.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "host/records/words.hpp"

namespace stiction::records {

struct FieldFormat {
  std::size_t per_line;
  std::size_t width;
};

// The last one in the line, such as (8F10.5).
std::optional<FieldFormat> field_format_in(std::string_view line);

// These read the lines after this one, and throw InputError.

// The rows that `count` values take. `what` is their name in messages.
std::vector<double> read_rows(Lines& lines, std::size_t count, FieldFormat format,
                              std::string_view what);

// All rows up to a line of text or the end, which must hold the values that are announced.
std::vector<double> read_block(Lines& lines, const Announced& wanted, FieldFormat format);

}  // namespace stiction::records
