// Butcher's tableaux: those with names, and the user's own.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/model/scope.hpp"

namespace stiction::model {

struct Tableau {
  std::vector<std::vector<double>> a;  // square
  std::vector<double> b;

  [[nodiscard]] std::size_t stages() const { return b.size(); }
  [[nodiscard]] bool is_explicit() const;

  // c: the part of the step at which a stage stands. It is exactly 1 if it is so but for rounding.
  [[nodiscard]] double node(std::size_t stage) const;
};

const Tableau& named_tableau(const std::string& name);

// From the "a", "b" and optional "c" of a scheme.
Tableau read_tableau(Scope& scope, const Field& scheme);

}  // namespace stiction::model
