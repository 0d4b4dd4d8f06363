// What the kernel works out between grid points, where the path is a Brownian bridge.
//
// Most of these expressions are taken at a step's end. Their arguments are those of a tracker's
// input, then the two that the search for a stopped state sets, and then the terms `at_begin`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/model/vocabulary.hpp"

namespace stiction::model {

// An exponential variate of each step, which sets how far the noise strays in one direction.
struct Excursion {
  std::string stream;
  Expr along;  // what Arguments::increment adds in that direction
  std::size_t argument;
  Expr is_joined;  // whether a long step from this state takes it from those of its parts
};

struct BridgedStop {
  Expr crosses;
  Vector crossing;           // the fraction of the step, and the number of the side met
  Vector towards_threshold;  // one step of Newton's method
  std::size_t newton_steps;
  Vector normal;  // of the side met, as a unit vector of the noises, at the step's start
};

struct Bridge {
  std::vector<Excursion> excursions;
  Vector at_begin;                 // of the old state and the step's variates
  std::vector<std::size_t> walls;  // the laws that it pushes for
  Vector push;                     // the state and then the reactions, after those pushes
  std::optional<BridgedStop> stop;
};

}  // namespace stiction::model
