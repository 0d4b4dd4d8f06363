// Butcher tableaux.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace stiction::schemes {

struct Tableau {
  std::vector<std::vector<double>> a;  // square
  std::vector<double> b;

  [[nodiscard]] std::size_t stages() const { return b.size(); }
  [[nodiscard]] bool is_explicit() const;

  // c: the part of the step at which a stage stands. It is exactly 1 if it is so but for rounding.
  [[nodiscard]] double node(std::size_t stage) const;
};

const Tableau& named_tableau(const std::string& name);

}  // namespace stiction::schemes
