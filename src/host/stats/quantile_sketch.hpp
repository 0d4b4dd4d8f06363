// Quantiles from integer counts.
//
// Values are binned by the leading bits of their keys, keeping as many bits as max_quantile_bins
// allows. The bins are therefore fine wherever the values lie, exact while there are few distinct
// values, and the same whatever order the values come in.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "host/backend/reducer.hpp"

namespace stiction::stats {

struct Quantile {
  double value;
  double resolution;  // the sample's own quantile is at most this far away
};

class QuantileSketch {
 public:
  void add(const backend::Bins& bins);
  // All that it holds, in rising order.
  [[nodiscard]] backend::Bins bins() const;

  // Interpolates between order statistics, as NumPy and R do by default. NaN for an empty sample.
  [[nodiscard]] std::vector<Quantile> quantiles(std::span<const double> probabilities) const;

 private:
  void insert(const kernel::Bin& bin);
  void coarsen_to(unsigned shift);

  std::unordered_map<kernel::u64, kernel::Bin> bins_;
  unsigned shift_ = 0;
};

}  // namespace stiction::stats
