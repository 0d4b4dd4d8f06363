// Contacts and friction that act through the mass matrix, and so must be solved together.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "host/model/vocabulary.hpp"
#include "stiction/error.hpp"

namespace stiction::model {

// Its gap, of the coordinates and the time, is kept at 0 or more.
struct Contact {
  Expr gap;
  Expr restitution;
  std::string name = {};
  std::string description = {};
  Place place = {};
};

// Dry friction on a slip of one or more components, each linear in the velocities.
struct Friction {
  Vector slip;
  Expr sliding;  // a force, or for a contact a coefficient on its normal force
  Expr holding;  // the same at rest
  std::optional<std::size_t> contact = {};
  std::string name = {};
  std::string description = {};
  Place place = {};

  [[nodiscard]] bool has_static() const { return !holding.same_as(sliding); }
};

// Where the hidden variables lie in which the scheme "moreau" keeps them from step to step. The
// rows are the gaps, then the slips' components.
struct ContactMemory {
  std::size_t first_force = 0;    // by row
  std::size_t first_streak = 0;   // by contact: the last steps in which it pushed, up to 2
  std::size_t first_impacts = 0;  // by contact
  std::size_t first_stuck = 0;    // by friction
  std::size_t unconverged = 0;    // the count of solves
};

// Whether its slip is 0 but for rounding.
Expr is_at_rest(const Friction& friction, double epsilon);

// The sum of the sizes of an expression's terms in the variables, against which it may be rounding.
Expr size_of_terms(Expr value);

}  // namespace stiction::model
