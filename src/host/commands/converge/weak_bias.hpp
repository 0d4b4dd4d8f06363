// The bias of each level of a convergence study: its mean less the limit of small steps.
#pragma once

#include <vector>

#include "host/model/convergence.hpp"
#include "host/model/model.hpp"
#include "host/stats/order_fit.hpp"

namespace stiction::commands {

// `errors` are the observable's weak errors. There are no figures if they cannot be extrapolated.
std::vector<stats::Estimate> weak_biases(const stats::ErrorSeries& errors,
                                         const model::Convergence& convergence,
                                         const model::Model& model, expr::Expr observable);

}  // namespace stiction::commands
