// From the summary of a convergence study to its errors and orders.
#pragma once

#include "host/analysis/order_fit.hpp"
#include "host/ensemble/accumulator.hpp"
#include "host/model/study.hpp"

namespace stiction::analysis {

struct Errors {
  std::vector<Estimate> means;  // by level
  std::vector<double> roots;    // of a strong error's means: the error itself
  OrderFit fit;
};

// By quantity, as ensemble::LadderLayout orders them.
std::vector<Errors> analyse_convergence(const model::Study& study, const model::Variant& variant,
                                        const model::Convergence& convergence,
                                        const ensemble::PointSummary& summary);

}  // namespace stiction::analysis
