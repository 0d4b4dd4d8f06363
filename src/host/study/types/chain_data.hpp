// The keys of a "chain" model, read and checked.
#pragma once

#include <cstddef>
#include <vector>

#include "host/study/scope.hpp"

namespace stiction::study {

// Sites count from 0 here. Spring i is on the left of site i, and the last spring leads to the end.
struct ChainData {
  enum class End { Clamped, Force, Displacement };

  std::vector<expr::Expr> stiffness;
  std::vector<expr::Expr> thresholds;
  std::vector<expr::Expr> masses;
  std::vector<expr::Expr> forces;
  std::vector<expr::Expr> noise;
  End end = End::Clamped;
  expr::Expr end_value;
  std::size_t massless = 0;  // the first sites

  [[nodiscard]] std::size_t sites() const { return masses.size(); }

  // The state is the positions, then the velocities of the masses.
  [[nodiscard]] std::size_t velocity_of(std::size_t site) const {
    return sites() + site - massless;
  }
};

// Also declares the positions and the velocities.
ChainData read_chain_data(Scope& scope, const Field& model);

}  // namespace stiction::study
