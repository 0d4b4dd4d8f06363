// Small files in each strong-motion format.
#pragma once

#include <string>
#include <vector>

namespace stiction::test {

struct MotionFile {
  std::string format;
  std::string text;
  std::string unit;
  std::size_t channels = 1;  // the second holds the values' negatives
};

// At a spacing of 0.02. Their mean is 0, and some fill their fields.
const std::vector<double>& motion_values();

std::vector<MotionFile> motion_files();

}  // namespace stiction::test
