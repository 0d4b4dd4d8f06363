// Reading a signal against time, from a PEER file or a table.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stiction::io {

struct Record {
  enum class Quantity { Unstated, Acceleration, Velocity, Displacement };

  std::vector<double> times;  // rising, and at least two
  std::vector<double> values;
  Quantity quantity = Quantity::Unstated;
  std::string hash;  // of the file's bytes
  std::vector<std::string> warnings;
};

// `column` picks the values from a table of more than two columns: a heading, or a number from 1.
// Throws InputError.
Record read_record(const std::filesystem::path& file, const std::string& column = "");

}  // namespace stiction::io
