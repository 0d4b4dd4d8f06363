// Numbers that run along the lines of a file, and the text that may follow them.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "host/records/lines.hpp"

namespace stiction::records {

// Takes the first word off `text`.
std::string_view next_word(std::string_view& text);

// Adds the numbers of a word with no comma in it, if it has nothing else. Values that fill their
// fields run together, as in -.1234E-02-.2345E-02.
bool append_numbers(std::string_view word, std::vector<double>& values);

// Whether this line and all after it are text, and none is a row that has been damaged.
bool starts_closing_text(Lines lines);

// What a header says of the values below it. `by` is the field that says so, such as NPTS.
struct Announced {
  std::size_t count;
  std::string_view by;
  Place place;
};

// These throw InputError.

// Of a header's number.
Announced announced(double count, std::string_view by, const Place& place);

[[noreturn]] void refuse_count(const Announced& wanted, std::size_t found, std::size_t last_line);

// The values after this line, parted by spaces. Text may follow, but no line that `starts_record`.
std::vector<double> read_announced(Lines lines, const Announced& wanted,
                                   bool (*starts_record)(std::string_view line));

}  // namespace stiction::records
