// The worker threads of one process, one for each core or stream of a GPU, until the next
// checkpoint.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <optional>
#include <thread>

#include "host/runtime/batch_queue.hpp"
#include "host/runtime/work_store.hpp"

namespace stiction::runtime {

// What a pool works on, and with.
struct RunContext {
  std::span<const backend::Job> jobs;
  const backend::Backend& backend;
  backend::BatchSize batch_size;
  std::int64_t longest_span;
};

class WorkerPool {
 public:
  WorkerPool(const RunContext& context, WorkStore& store);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  // Abandons the batches that are running.
  ~WorkerPool() { abandon(); }

  void give(std::span<const LeafRange> ranges);

  // Nothing more will be given.
  void close();

  // Each worker puts its batch into the store as it stands, and ends. It runs at least one span
  // first, so that even the shortest run makes headway.
  void pause();

  // The workers that have nothing to do, and could be given more.
  [[nodiscard]] std::size_t idle();

  // Those that one worker needs.
  [[nodiscard]] std::uint64_t filling_lanes() const { return queue_.filling_lanes(); }

  [[nodiscard]] double path_steps_done() const { return path_steps_done_; }

  // Returns early when a worker turns idle or ends. True once all have ended. Throws what a worker
  // threw.
  bool wait(std::chrono::duration<double> longest);

 private:
  void work(std::size_t worker);
  std::optional<BatchQueue::Item> next(bool has_worked);
  void run(backend::BatchRunner& runner, const BatchQueue::Item& item);
  void abandon();

  const RunContext& context_;
  WorkStore& store_;
  std::atomic<double> path_steps_done_ = 0;
  std::atomic<bool> is_pausing_ = false;
  std::atomic<bool> is_abandoned_ = false;
  std::vector<std::thread> threads_;

  std::mutex mutex_;  // for all that follows
  std::condition_variable for_workers_;
  std::condition_variable for_owner_;
  BatchQueue queue_;
  bool is_closed_ = false;
  bool has_news_ = false;
  std::size_t busy_ = 0;
  std::size_t ended_ = 0;
  std::exception_ptr error_;
};

}  // namespace stiction::runtime
