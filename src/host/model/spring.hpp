// A hysteretic spring. Its force is a hidden variable, which the kernel updates.
#pragma once

#include <cstddef>
#include <string>

#include "host/model/kernel_part.hpp"
#include "host/model/vocabulary.hpp"
#include "stiction/error.hpp"

namespace stiction::model {

struct Spring {
  KernelPart rule;
  Expr stretch;    // of the coordinates
  Expr stiffness;  // the initial one
  Vector terms;    // as kernel::stretch_springs reads them
  Expr force;
  std::string name = {};
  std::string description = {};
  Place place = {};

  // Of its hidden variables.
  [[nodiscard]] std::size_t first_state() const { return static_cast<std::size_t>(force.index()); }
};

}  // namespace stiction::model
