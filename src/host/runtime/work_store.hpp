// Where the workers of one process put their work. Any thread may use it.
#pragma once

#include <functional>
#include <mutex>
#include <span>

#include "host/backend/batch_runner.hpp"
#include "host/runtime/work.hpp"

namespace stiction::runtime {

class WorkStore {
 public:
  // Given an `on_point`, it hands on each point that is complete, and forgets it.
  WorkStore(std::span<const backend::Job> jobs, Work& work, OnPoint on_point);

  void add(const backend::Batch& batch, const backend::BatchSummary& summary);
  void add(Work more);

  // A paused batch is kept leaf by leaf, so that it can go on in batches of another size.
  void pause(const backend::Batch& batch, const backend::BatchState& state);
  backend::BatchState resume(const backend::Batch& batch);

  // For another rank. These remove what they give.
  Work take_paused(std::span<const LeafRange> ranges);
  Work take_complete_points();

 private:
  using Place = Work::key_type;

  [[nodiscard]] std::uint64_t job_of(const backend::Batch& batch) const;
  void update(Place place, const std::function<void(PointWork&)>& change);
  void emit(Place place, stats::Accumulator point) const;
  PausedLeaf take_leaf(Place place, std::uint64_t leaf);

  std::span<const backend::Job> jobs_;
  Work& work_;
  OnPoint on_point_;
  std::mutex mutex_;
};

}  // namespace stiction::runtime
