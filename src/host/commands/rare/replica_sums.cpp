#include "host/commands/rare/replica_sums.hpp"

#include <algorithm>

namespace stiction::commands {

// Each cell's variance, then the covariances of the first four.
std::vector<kernel::Statistic> ReplicaSums::statistics() {
  std::vector<kernel::Statistic> all;
  all.reserve(kernel::replica_cell::count + paired * paired);
  for (int cell = 0; cell < kernel::replica_cell::count; ++cell) all.push_back({cell, cell});
  for (int pair = 0; pair < paired * paired; ++pair) all.push_back({pair / paired, pair % paired});
  return all;
}

void ReplicaSums::add(const std::vector<kernel::Moments>& more) {
  for (std::size_t i = 0; i < moments_.size(); ++i)
    moments_[i] = kernel::merge(moments_[i], more[i]);
}

stats::Estimate ReplicaSums::mean_of(const Weights& weights) const {
  double sum = 0;
  double variance = 0;
  const kernel::Moments* pair = moments_.data() + kernel::replica_cell::count;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    sum += weights[i] * moments_[i].mean;
    for (const double other : weights) variance += weights[i] * other * stats::covariance(*pair++);
  }
  return {sum, std::sqrt((variance < 0 ? 0 : variance) / replicas())};
}

stats::Estimate ReplicaSums::probability() const {
  const stats::Estimate arrived = mean_of({1, 0, 1, 0});
  if (!(arrived.value > 0)) return {};
  return {std::min(arrived.value, 1.0), arrived.standard_error};
}

stats::Estimate ReplicaSums::rate() const {
  const double time = mean_of({0, 1, 0, 1}).value;
  const double rate = mean_of({1, 0, 1, 0}).value / time;
  if (!(rate > 0 && std::isfinite(rate))) return {};
  return {rate, mean_of({1, -rate, 1, -rate}).standard_error / time};
}

stats::Estimate ReplicaSums::change_of_rate() const {
  const double early = mean(0) / mean(1);
  const double late = mean(2) / mean(3);
  return {late - early,
          mean_of({-1 / mean(1), early / mean(1), 1 / mean(3), -late / mean(3)}).standard_error};
}

double ReplicaSums::effective_replicas() const {
  const auto [arrived, error] = mean_of({1, 0, 1, 0});
  const double relative = error / arrived;
  return arrived > 0 ? replicas() / (1 + (replicas() - 1) * relative * relative) : 0;
}

}  // namespace stiction::commands
