// The ranges of a panel's axes. They are fixed here, since gnuplot gives up on a range that is
// empty, or not positive on a logarithmic axis.
#pragma once

#include <vector>

#include "host/plot/figure.hpp"

namespace stiction::plotting {

struct Scale {
  bool is_log = false;
  double low = missing;
  double high = missing;

  [[nodiscard]] bool can_show(double value) const;
  void include(double value);

  // Adds `share` of the span at each end, and gives a span to a range that has none.
  void widen(double share);

  // Whether its ticks differ only after many digits.
  [[nodiscard]] bool is_narrow() const;
};

struct Scales {
  Scale x;
  Scale y;
  Scale colour;

  [[nodiscard]] bool can_show(const Sample& sample) const {
    return x.can_show(sample.x) && y.can_show(sample.y);
  }
};

Scales scales_of(const Panel& panel);

// The borders of the cells around rising centres.
std::vector<double> cell_edges(const std::vector<double>& centres, bool is_log);

}  // namespace stiction::plotting
