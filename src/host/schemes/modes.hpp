// The modes of a damping or a stiffness matrix, against the mass.
#pragma once

#include <cstddef>
#include <vector>

#include "host/model/model.hpp"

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

// Of K shape = omega^2 M shape, in rising order, with Model::median_draws. One that
// is 0 but for rounding is 0, and all are NaN unless the mass is positive definite.
std::vector<double> squared_frequencies(const model::Model& model, const expr::Matrix& mass,
                                        const expr::Matrix& stiffness);

}  // namespace stiction::schemes
