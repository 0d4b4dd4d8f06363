// Reading a value for each coordinate, or a matrix.
#pragma once

#include <string>
#include <vector>

#include "host/study/scope.hpp"

namespace stiction::study {

// One value for all, a list of `size`, or an object by name in which those left out are 0.
expr::Vector read_per_coordinate(Scope& scope, const Field& field,
                                 const std::vector<std::string>& names, Dependence allowed);

// The same for a diagonal, or else a list of rows.
expr::Matrix read_matrix(Scope& scope, const Field& field, const std::vector<std::string>& names,
                         Dependence allowed);

}  // namespace stiction::study
