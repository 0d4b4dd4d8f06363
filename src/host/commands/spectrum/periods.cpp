#include "host/commands/spectrum/periods.hpp"

#include <cmath>

namespace stiction::commands {

std::vector<double> default_periods() {
  constexpr int per_decade = 30;
  std::vector<double> periods;
  for (const double divisor : {1e4, 1e3, 1e2}) {
    for (int i = 0; i < per_decade; ++i) {
      periods.push_back(std::round(100 * std::pow(10.0, 1.0 * i / per_decade)) / divisor);
    }
  }
  periods.push_back(10);
  return periods;
}

}  // namespace stiction::commands
