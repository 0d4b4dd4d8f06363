// Cutting the work of one process into batches.
#pragma once

#include <deque>
#include <span>

#include "host/runtime/work.hpp"

namespace stiction::runtime {

// A batch is whole points where they are small, and otherwise whole leaves of one point.
class BatchQueue {
 public:
  BatchQueue(std::span<const backend::Job> jobs, const backend::BatchSize& size,
             std::size_t devices);

  void add(std::span<const LeafRange> ranges);
  [[nodiscard]] bool empty() const { return ranges_.empty(); }

  struct Item {
    backend::Batch batch;
    bool is_paused;
  };
  Item next();

  // Worker i is on device i % devices. There are fewer than devices if there is little work or if
  // the smallest batches are very large, and more if a GPU needs several jobs to fill it.
  [[nodiscard]] std::size_t workers() const { return workers_; }

  // One worker's share of the lanes that fill its device.
  [[nodiscard]] std::uint64_t filling_lanes() const { return size_.filling_lanes / streams_; }

  // The lanes of `job` that fit the size and keep a launch short, or one leaf if that is more. Such
  // a batch shares its device with those of the other `streams`.
  static std::uint64_t fitting_lanes(const backend::Job& job, const backend::BatchSize& size,
                                     std::size_t streams = 1);

  // The memory without which some job cannot run at all.
  static std::uint64_t smallest_batch_bytes(std::span<const backend::Job> jobs);

 private:
  std::span<const backend::Job> jobs_;
  backend::BatchSize size_;
  std::size_t streams_;  // on each device
  std::size_t workers_;
  std::uint64_t fair_lanes_ = 0;
  std::deque<LeafRange> ranges_;
};

}  // namespace stiction::runtime
