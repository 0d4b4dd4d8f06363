// Reading a value for each coordinate, or a matrix.
#pragma once

#include <string>
#include <vector>

#include "host/study/scope.hpp"

namespace stiction::study {

// One value for all, a list of `size`, or an object by name in which those left out are 0.
expr::Vector read_per_coordinate(Scope& scope, const Field& field,
                                 const std::vector<std::string>& names, Dependence allowed);

// Nothing, unless the field is {"file": name}.
std::optional<expr::Matrix> read_matrix_file(Scope& scope, const Field& field, std::size_t size);

// One of those for a diagonal, a list of rows, or a file.
expr::Matrix read_matrix(Scope& scope, const Field& field, const std::vector<std::string>& names,
                         Dependence allowed);

}  // namespace stiction::study
