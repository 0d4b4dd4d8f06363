#include "host/stats/quantile_sketch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/stats/estimate.hpp"

namespace stiction::stats {

using kernel::Bin;

void QuantileSketch::insert(const Bin& bin) {
  const auto [entry, is_new] = bins_.try_emplace(bin.least >> shift_, bin);
  Bin& own = entry->second;
  if (!is_new) {
    own = {own.count + bin.count, std::min(own.least, bin.least),
           std::max(own.greatest, bin.greatest)};
  }
}

void QuantileSketch::coarsen_to(unsigned shift) {
  shift_ = shift;
  for (const auto& entry : std::exchange(bins_, {})) insert(entry.second);
}

void QuantileSketch::add(const backend::Bins& bins) {
  if (bins.shift > shift_) coarsen_to(bins.shift);
  for (const Bin& bin : bins.bins) {
    insert(bin);
    while (bins_.size() > kernel::max_quantile_bins) coarsen_to(shift_ + 1);
  }
}

backend::Bins QuantileSketch::bins() const {
  backend::Bins all{{}, shift_};
  for (const auto& entry : bins_) all.bins.push_back(entry.second);
  std::sort(all.bins.begin(), all.bins.end(),
            [](const Bin& a, const Bin& b) { return a.least < b.least; });
  return all;
}

std::vector<Quantile> QuantileSketch::quantiles(std::span<const double> probabilities) const {
  if (bins_.empty()) return {probabilities.size(), {none, none}};
  const std::vector<Bin> sorted = bins().bins;
  std::vector<double> ends;
  for (const Bin& bin : sorted) {
    ends.push_back((ends.empty() ? 0 : ends.back()) + static_cast<double>(bin.count));
  }

  // A bin's values are taken as evenly spread from its least to its greatest.
  const auto ranked = [&](double rank) {
    const auto index =
        static_cast<std::size_t>(std::upper_bound(ends.begin(), ends.end(), rank) - ends.begin());
    const double greatest = kernel::value_of(sorted[index].greatest);
    const double width = greatest - kernel::value_of(sorted[index].least);
    const double gaps = std::max(static_cast<double>(sorted[index].count) - 1, 1.0);
    return Quantile{greatest - width * ((ends[index] - 1 - rank) / gaps), width};
  };
  std::vector<Quantile> found;
  for (const double probability : probabilities) {
    const double position = probability * (ends.back() - 1);
    const Quantile below = ranked(std::floor(position));
    const Quantile above = ranked(std::ceil(position));
    found.push_back({below.value + (above.value - below.value) * (position - std::floor(position)),
                     std::max(below.resolution, above.resolution)});
  }
  return found;
}

}  // namespace stiction::stats
