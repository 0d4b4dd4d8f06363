#include "host/schemes/tableau.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace stiction::schemes {

bool Tableau::is_explicit() const {
  for (std::size_t i = 0; i < stages(); ++i) {
    for (std::size_t j = i; j < stages(); ++j) {
      if (a[i][j] != 0) return false;
    }
  }
  return true;
}

double Tableau::node(std::size_t stage) const {
  const double sum = std::accumulate(a[stage].begin(), a[stage].end(), 0.0);
  return std::abs(sum - 1) <= 1e-14 ? 1 : sum;
}

const Tableau& named_tableau(const std::string& name) {
  constexpr double gauss = std::numbers::sqrt3 / 6;
  static const std::map<std::string, Tableau> table{
      {"runge", {{{0, 0}, {0.5, 0}}, {0, 1}}},
      {"heun", {{{0, 0}, {1, 0}}, {0.5, 0.5}}},
      {"heun3", {{{0, 0, 0}, {1 / 3.0, 0, 0}, {0, 2 / 3.0, 0}}, {0.25, 0, 0.75}}},
      {"rk4",
       {{{0, 0, 0, 0}, {0.5, 0, 0, 0}, {0, 0.5, 0, 0}, {0, 0, 1, 0}},
        {1 / 6.0, 1 / 3.0, 1 / 3.0, 1 / 6.0}}},
      {"rk38",
       {{{0, 0, 0, 0}, {1 / 3.0, 0, 0, 0}, {-1 / 3.0, 1, 0, 0}, {1, -1, 1, 0}},
        {0.125, 0.375, 0.375, 0.125}}},
      {"implicit-euler", {{{1}}, {1}}},
      {"implicit-midpoint", {{{0.5}}, {1}}},
      {"trapezoid", {{{0, 0}, {0.5, 0.5}}, {0.5, 0.5}}},
      {"gauss4", {{{0.25, 0.25 - gauss}, {0.25 + gauss, 0.25}}, {0.5, 0.5}}},
  };
  return table.at(name);
}

}  // namespace stiction::schemes
