// The host's part in a batch of a weighted ensemble: its spans, their keys, and its sums.
#pragma once

#include "host/backend/job.hpp"

namespace stiction::backend {

// A view of the batch, which holds no state: that is all on the device, and so in a checkpoint.
class Replicas {
 public:
  Replicas(const Batch& batch, const kernel::Launch& launch, Device& device);

  // Gives each particle its weight, and a fresh start.
  void start() const;

  // The one that the step from `step` belongs to.
  [[nodiscard]] kernel::ResampledSpan span_at(std::int64_t step) const;

  // As Launch::keys. Each span has noise of its own, so that it may begin at any step, and so that
  // a copy never repeats a draw for an event that its slot has made before.
  [[nodiscard]] std::vector<kernel::u64> keys(const kernel::ResampledSpan& span) const;

  void resample(const kernel::ResampledSpan& span) const;

  [[nodiscard]] BatchSummary summarise() const;

 private:
  [[nodiscard]] double* column(int index) const;

  const Job& job_;
  const WeightedEnsemble& ensemble_;
  Device& device_;
  kernel::Particles particles_;
};

}  // namespace stiction::backend
