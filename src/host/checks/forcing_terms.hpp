// The functions of time alone that drive a model.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "host/model/model.hpp"

namespace stiction::checks {

struct ForcingTerm {
  expr::Expr value;   // of time and parameters, in ForcingTerms::graph
  expr::Expr source;  // in the model, for naming it
};

// Those of the drift, the noise, the laws, the constraints, the events, the trackers and `stop`.
struct ForcingTerms {
  explicit ForcingTerms(const model::Model& model);

  // Its own, so that looking changes nothing in the model.
  std::unique_ptr<expr::Graph> graph = std::make_unique<expr::Graph>();
  // The largest subexpressions of time and their summands, and then what several of them make
  // together, as the two switches of x * (t > a) * (t < b) do.
  std::vector<ForcingTerm> expressions;
  std::vector<std::size_t> records;  // by their numbers in the model
};

}  // namespace stiction::checks
