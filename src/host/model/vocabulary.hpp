// The names of the expression graph that all of the model uses.
#pragma once

#include "host/expr/matrix.hpp"

namespace stiction::model {

using expr::Expr;
using expr::Factor;
using expr::Matrix;
using expr::SparseVector;
using expr::Vector;
namespace on = expr::on;

}  // namespace stiction::model
