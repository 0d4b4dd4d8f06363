#include "host/runtime/engine.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <mutex>
#include <unordered_map>

#include "host/backend/cpu.hpp"
#include "host/runtime/backend_selector.hpp"
#include "host/runtime/checkpoint.hpp"
#include "host/runtime/kernel_store.hpp"
#include "host/runtime/ranks.hpp"
#include "host/runtime/rounds.hpp"
#include "stiction/error.hpp"

namespace stiction::runtime {
namespace {

using backend::Job;

// Once a task has thrown, no more are begun.
void in_parallel(std::size_t tasks, std::size_t threads,
                 const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < tasks; i = next++) task(i);
    } catch (...) {
      next = tasks;
      throw;
    }
  };
  std::vector<std::future<void>> futures;
  while (futures.size() < std::min(tasks, threads)) {
    futures.push_back(std::async(std::launch::async, work));
  }
  for (std::future<void>& future : futures) future.get();
}

class DeferredKernel final : public backend::Kernel {
 public:
  using Compile = std::function<std::shared_ptr<const Kernel>()>;
  explicit DeferredKernel(Compile compile) : compile_(std::move(compile)) {}

  void launch(const kernel::Launch& launch) const override {
    std::unique_lock lock(mutex_);
    if (!kernel_) kernel_ = compile_();
    lock.unlock();
    kernel_->launch(launch);
  }

 private:
  Compile compile_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Kernel> kernel_;
};

}  // namespace

Engine::Engine(const backend::Backend& backend, jit::Cache& cache, Control control)
    : backend_(&backend), cache_(cache), control_(std::move(control)) {}

Engine::Engine(BackendSelector& selector, jit::Cache& cache, Control control)
    : selector_(&selector), cache_(cache), control_(std::move(control)) {}

const backend::Backend& Engine::backend() const {
  return selector_ == nullptr ? *backend_ : selector_->current();
}

bool Engine::leads() const { return control_.ranks == nullptr || control_.ranks->leads(); }

Engine Engine::for_part(double from, double to) const {
  Engine part = *this;
  if (!control_.on_progress) return part;
  part.control_.on_progress = [whole = control_.on_progress, from, to](double fraction) {
    whole(std::lerp(from, to, fraction));
  };
  return part;
}

Engine Engine::unsaved() const {
  Engine whole = *this;
  whole.control_.shard = {};
  whole.control_.is_shard = false;
  whole.control_.checkpoint = nullptr;
  whole.control_.deadline = Control().deadline;
  return whole;
}

std::string Engine::broadcast(std::string bytes) const {
  return control_.ranks == nullptr ? bytes : control_.ranks->broadcast(std::move(bytes));
}

void Engine::throw_if_interrupted() const {
  if (control_.is_interrupted()) throw Interrupted();
}

backend::BatchRunner Engine::runner(std::size_t worker) const {
  return {backend().open(worker), control_.longest_span};
}

backend::BatchRunner::AfterSpan Engine::interruption() const {
  return [this](double /*work*/) { throw_if_interrupted(); };
}

backend::BatchSize Engine::batch_size() const {
  backend::BatchSize size = backend().batch_size();
  size.lanes = std::min(size.lanes, control_.largest_batch);
  size.bytes = std::min(size.bytes, control_.largest_batch_bytes);
  size.bytes_for_long_paths = std::min(size.bytes_for_long_paths, control_.largest_batch_bytes);
  return size;
}

void Engine::compile_here(std::span<Job> jobs) const {
  std::vector<backend::Leg*> legs;
  for (Job& job : jobs) {
    legs.push_back(&job);
    for (backend::Leg& companion : job.companions) legs.push_back(&companion);
  }
  std::unordered_map<std::string_view, backend::Leg*> first_with;
  std::vector<backend::Leg*> distinct;
  for (backend::Leg* leg : legs) {
    if (first_with.try_emplace(leg->source, leg).second) distinct.push_back(leg);
  }
  // Another rank passes its signal on to the leader, once the run has begun.
  const auto heed_interrupt = [this] {
    if (leads()) throw_if_interrupted();
  };
  try {
    in_parallel(distinct.size(), backend::available_cores(), [&](std::size_t i) {
      heed_interrupt();
      const auto make = [this, source = distinct[i]->source] {
        return control_.kernels == nullptr ? backend().compile(source, cache_)
                                           : control_.kernels->get(backend(), source, cache_);
      };
      distinct[i]->kernel =
          control_.compiles_on_launch ? std::make_shared<DeferredKernel>(make) : make();
    });
  } catch (...) {
    // Ctrl-C reaches a running compiler too, whose failure is then not the news.
    heed_interrupt();
    throw;
  }
  heed_interrupt();
  for (backend::Leg* leg : legs) leg->kernel = first_with.at(leg->source)->kernel;
}

void Engine::prepare(std::span<Job> jobs) const try {
  compile_here(jobs);
  backend().require_memory(BatchQueue::smallest_batch_bytes(jobs));
} catch (const MachineError& error) {
  if (selector_ == nullptr || !selector_->fall_back(error)) throw;
  prepare(jobs);
}

void Engine::reconsider(std::span<const Job> work, std::span<Job> jobs) const {
  if (selector_ != nullptr && selector_->weigh(work)) prepare(jobs);
}

// One rank of each kind goes first, so that the rest find its kernels in the cache. One on each
// machine goes second, in case machines do not share their cache.
void Engine::compile(std::span<Job> jobs) const {
  if (selector_ != nullptr) selector_->weigh(jobs);
  if (control_.ranks == nullptr) return prepare(jobs);
  Ranks& ranks = *control_.ranks;
  const bool is_first = ranks.seat_among(backend().target()).index == 0;
  const bool is_first_here = ranks.seat_here(backend().target()).index == 0;
  for (const bool is_turn : {is_first, is_first_here && !is_first, !is_first_here}) {
    if (is_turn) prepare(jobs);
    ranks.wait_for_all();
  }
}

void Engine::emit(std::span<const Job> jobs, const Work& work, const OnPoint& on_point) const {
  std::vector<Work::key_type> places;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    for (std::size_t i = 0; i < jobs[job].points.size(); ++i) places.emplace_back(job, i);
  }
  in_parallel(places.size(), backend().workers(), [&](std::size_t i) {
    const auto [job, point] = places[i];
    const auto found = work.find(places[i]);
    stats::Accumulator done = found == work.end() ? stats::Accumulator() : found->second.done;
    on_point(job, jobs[job].points[point], std::move(done).finish(jobs[job]));
  });
}

void Engine::run(std::span<const Job> jobs, const OnPoint& on_point, Audience audience) const {
  const RunContext context{jobs, backend(), batch_size(), control_.longest_span};
  if (!leads()) {
    const Work all = follow_rounds(context, control_);
    if (audience == Audience::Everyone) emit(jobs, all, on_point);
    return;
  }
  Work own;
  Checkpoint* checkpoint = control_.checkpoint;
  Work& work = checkpoint == nullptr ? own : checkpoint->next_stage(jobs, control_.shard);
  // Otherwise each point is handed on as it completes, so that memory does not grow with a sweep.
  const bool keeps_points = checkpoint != nullptr || audience == Audience::Everyone;
  WorkStore store(jobs, work, keeps_points ? OnPoint() : on_point);
  lead_rounds(context, control_, work, store);
  if (control_.ranks != nullptr) {
    ByteWriter writer;
    if (audience == Audience::Everyone) write_work(work, writer);
    control_.ranks->send_to_others(Topic::Done, writer.bytes);
  }
  if (keeps_points) emit(jobs, work, on_point);
  show_progress(1);
}

}  // namespace stiction::runtime
