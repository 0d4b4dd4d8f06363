// Grids that share each Brownian path, and what is compared between them.
#pragma once

#include "host/model/grid.hpp"
#include "host/model/observation.hpp"
#include "host/model/stepper.hpp"

namespace stiction::model {

struct Convergence {
  enum class Against { TwiceTheSteps, Reference, Exact };

  int levels = 7;
  double moment = 2;
  Against against = Against::TwiceTheSteps;
  std::int64_t finest_ratio = 2;  // steps of the finest grid in one of the last level's
  Stepper finest;
  std::vector<Expr> compared;
  std::vector<std::string> compared_names;

  // Those of the model's observables that have a weak error: an exact solution may not give them
  // all.
  std::vector<Observable> observables;

  // The levels' grids, then the finest.
  [[nodiscard]] std::vector<Grid> grids(const Grid& coarsest) const;
};

}  // namespace stiction::model
