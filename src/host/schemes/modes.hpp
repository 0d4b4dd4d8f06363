#pragma once

#include <cstddef>
#include <vector>

namespace stiction::schemes {

// C shape = rate M shape, with shape' M shape = 1.
struct Mode {
  double rate;
  std::vector<double> shape;
};

using Modes = std::vector<Mode>;

// For symmetric matrices of `size` rows, the mass positive definite.
Modes find_modes(const std::vector<double>& mass, const std::vector<double>& damping,
                 std::size_t size);

}  // namespace stiction::schemes
