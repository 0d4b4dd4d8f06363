// The statistics of independent replicas of a weighted ensemble.
#pragma once

#include <array>
#include <vector>

#include "host/stats/estimate.hpp"
#include "kernels/statistics/resampling.hpp"

namespace stiction::commands {

class ReplicaSums {
 public:
  // What a job must gather of its replicas' cells.
  static std::vector<kernel::Statistic> statistics();

  ReplicaSums() : moments_(statistics().size()) {}

  void add(const std::vector<kernel::Moments>& more);

  [[nodiscard]] double replicas() const { return moments_[0].count; }
  // Of a kernel::replica_cell.
  [[nodiscard]] double mean(int cell) const {
    return moments_[static_cast<std::size_t>(cell)].mean;
  }

  // Neither exists without an arrival.
  [[nodiscard]] stats::Estimate probability() const;
  [[nodiscard]] stats::Estimate rate() const;

  // The rate in the second half of the time that counts, less that in the first.
  [[nodiscard]] stats::Estimate change_of_rate() const;

  // The number of equal replicas that would hold the arrivals as these do.
  [[nodiscard]] double effective_replicas() const;

  // A few replicas hold nearly all arrivals, so their spread says little about the error.
  [[nodiscard]] bool is_uneven() const { return effective_replicas() < replicas() / 3; }

 private:
  static constexpr int paired = 4;  // the arrivals and the time at risk, in either half
  using Weights = std::array<double, paired>;

  // Of a weighted sum of those cells.
  [[nodiscard]] stats::Estimate mean_of(const Weights& weights) const;

  std::vector<kernel::Moments> moments_;
};

}  // namespace stiction::commands
