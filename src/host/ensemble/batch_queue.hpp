// Cutting the work of one process into batches.
#pragma once

#include <deque>
#include <span>

#include "host/ensemble/work.hpp"

namespace stiction::ensemble {

// A batch is whole points where they are small, and otherwise whole leaves of one point.
class BatchQueue {
 public:
  BatchQueue(std::span<const backend::Job> jobs, backend::BatchSize size, std::size_t workers);

  void add(std::span<const Stretch> stretches);
  [[nodiscard]] bool empty() const { return stretches_.empty(); }

  struct Item {
    backend::Batch batch;
    bool is_paused;
  };
  Item next();

  // Fewer than were offered, if there is little work or if the smallest batches are very large.
  [[nodiscard]] std::size_t workers() const { return workers_; }

  // The lanes of `job` that fit the size, or one leaf if that is more.
  static std::uint64_t fitting_lanes(const backend::Job& job, const backend::BatchSize& size);

 private:
  std::span<const backend::Job> jobs_;
  backend::BatchSize size_;
  std::size_t workers_;
  std::uint64_t fair_lanes_ = 0;
  std::deque<Stretch> stretches_;
};

}  // namespace stiction::ensemble
