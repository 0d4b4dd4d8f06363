// Reading a square table of numbers.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stiction::records {

struct SquareMatrix {
  std::size_t size = 0;
  std::vector<double> entries = {};  // row by row
};

// One that is symmetric but for the rounding of its digits is made so exactly. `name` stands for
// the file in messages. Throws InputError.
SquareMatrix parse_matrix(std::string_view bytes, const std::string& name);

}  // namespace stiction::records
