#include "host/runtime/worker_pool.hpp"

#include <utility>

namespace stiction::runtime {
namespace {

using Clock = std::chrono::steady_clock;

// Roughly what it takes to move a batch's state off its device and onto a disk.
double seconds_to_save(const backend::Batch& batch) {
  constexpr double bytes_per_second = 1e9;
  return static_cast<double>(batch.job->state_columns() * batch.lanes() * sizeof(double)) /
         bytes_per_second;
}

}  // namespace

WorkerPool::WorkerPool(const RunContext& context, WorkStore& store)
    : context_(context),
      store_(store),
      queue_(context.jobs, context.batch_size, context.backend.workers()) {
  try {
    for (std::size_t worker = 0; worker < queue_.workers(); ++worker) {
      threads_.emplace_back([this, worker] { work(worker); });
    }
  } catch (...) {
    abandon();
    throw;
  }
}

void WorkerPool::abandon() {
  is_abandoned_ = true;
  close();
  for (std::thread& thread : threads_) thread.join();
}

void WorkerPool::give(std::span<const LeafRange> ranges) {
  const std::scoped_lock lock(mutex_);
  queue_.add(ranges);
  for_workers_.notify_all();
}

void WorkerPool::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  for_workers_.notify_all();
}

void WorkerPool::pause() {
  is_pausing_ = true;
  close();
}

std::size_t WorkerPool::idle() {
  const std::scoped_lock lock(mutex_);
  return is_closed_ || !queue_.empty() ? 0 : queue_.workers() - busy_;
}

bool WorkerPool::wait(std::chrono::duration<double> longest) {
  std::unique_lock lock(mutex_);
  for_owner_.wait_for(lock, longest, [this] { return std::exchange(has_news_, false); });
  if (error_) std::rethrow_exception(error_);
  return ended_ == queue_.workers();
}

std::optional<BatchQueue::Item> WorkerPool::next(bool has_worked) {
  std::unique_lock lock(mutex_);
  if (has_worked) --busy_;
  while (queue_.empty() && !is_closed_) {
    has_news_ = true;
    for_owner_.notify_one();
    for_workers_.wait(lock);
  }
  if (queue_.empty() || is_abandoned_ || (is_pausing_ && has_worked)) return std::nullopt;
  ++busy_;
  return queue_.next();
}

void WorkerPool::work(std::size_t worker) {
  std::exception_ptr error;
  try {
    std::optional<backend::BatchRunner> runner;
    const backend::Backend& backend = context_.backend;
    while (const std::optional<BatchQueue::Item> item = next(runner.has_value())) {
      if (!runner) runner.emplace(backend.open(worker % backend.workers()), context_.longest_span);
      run(*runner, *item);
    }
  } catch (...) {
    error = std::current_exception();
    is_abandoned_ = true;
  }
  const std::scoped_lock lock(mutex_);
  if (!error_) error_ = error;
  ++ended_;
  has_news_ = true;
  for_owner_.notify_one();
}

void WorkerPool::run(backend::BatchRunner& runner, const BatchQueue::Item& item) {
  const backend::Batch& batch = item.batch;
  const backend::BatchRunner::AfterSpan count = [this](double done) { path_steps_done_ += done; };
  const std::int64_t steps = batch.job->schedule.steps();
  runner.begin(batch);
  const std::int64_t first = item.is_paused ? runner.restore(store_.resume(batch)) : 0;
  const Clock::time_point started = Clock::now();
  for (std::int64_t step = runner.advance_span(first, count); step < steps;
       step = runner.advance_span(step, count)) {
    if (is_abandoned_) return;
    if (!is_pausing_) continue;
    const double seconds_left = std::chrono::duration<double>(Clock::now() - started).count() *
                                static_cast<double>(steps - step) /
                                static_cast<double>(step - first);
    if (seconds_left > seconds_to_save(batch)) return store_.pause(batch, runner.state(step));
  }
  store_.add(batch, runner.summarise());
}

}  // namespace stiction::runtime
