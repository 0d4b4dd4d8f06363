#include "host/ensemble/engine.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>
#include <unordered_map>

#include "host/backend/cpu.hpp"
#include "host/ensemble/batch_queue.hpp"
#include "stiction/error.hpp"

namespace stiction::ensemble {
namespace {

using backend::Batch;
using backend::Job;

// Ends a worker because another has failed.
struct Abandoned {};

// The points that have begun and not yet ended.
class OpenPoints {
 public:
  // Gives the points that this batch completes.
  std::vector<std::pair<std::size_t, Accumulator>> add(const Batch& batch,
                                                       const backend::BatchSummary& summary) {
    std::vector<std::pair<std::size_t, Accumulator>> complete;
    if (batch.paths == batch.job->paths) {
      for (std::size_t i = 0; i < batch.points; ++i) {
        complete.emplace_back(batch.job->points[batch.first_point + i], Accumulator())
            .second.add(batch, summary, i);
      }
      return complete;
    }
    const std::size_t point = batch.job->points[batch.first_point];
    const std::scoped_lock lock(mutex_);
    Accumulator& accumulator = open_[point];
    accumulator.add(batch, summary, 0);
    if (accumulator.paths() == batch.job->paths) {
      complete.emplace_back(point, std::move(open_.extract(point).mapped()));
    }
    return complete;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::size_t, Accumulator> open_;
};

}  // namespace

Engine::Engine(const backend::Backend& backend, jit::Cache& cache, Control control)
    : backend_(backend), cache_(cache), control_(std::move(control)) {}

void Engine::throw_if_interrupted() const {
  if (control_.interrupt != nullptr && control_.interrupt->load()) throw Interrupted();
}

backend::BatchRunner Engine::runner(std::size_t worker) const {
  return {backend_.open(worker), control_.longest_span};
}

backend::BatchRunner::AfterSpan Engine::interruption() const {
  return [this](double /*work*/) { throw_if_interrupted(); };
}

backend::BatchSize Engine::batch_size() const {
  backend::BatchSize size = backend_.batch_size();
  size.lanes = std::min(size.lanes, control_.largest_batch);
  return size;
}

void Engine::in_parallel(std::size_t threads,
                         const std::function<void(std::size_t, const std::atomic<bool>&)>& work,
                         const std::function<void()>& while_waiting) const {
  std::atomic<bool> abandoned = false;
  const auto guarded = [&](std::size_t thread) {
    try {
      work(thread, abandoned);
    } catch (const Abandoned&) {
      return;
    } catch (...) {
      abandoned = true;
      throw;
    }
  };
  std::vector<std::future<void>> futures;
  try {
    for (std::size_t thread = 0; thread < threads; ++thread) {
      futures.push_back(std::async(std::launch::async, guarded, thread));
    }
    for (std::future<void>& future : futures) {
      while (future.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        while_waiting();
      }
      future.get();
    }
  } catch (...) {
    abandoned = true;
    // Ctrl-C reaches a running compiler too, whose failure is then not the news.
    throw_if_interrupted();
    throw;
  }
  throw_if_interrupted();
}

void Engine::compile(std::span<Job> jobs) const {
  std::unordered_map<std::string_view, Job*> first_with;
  std::vector<Job*> distinct;
  for (Job& job : jobs) {
    if (first_with.try_emplace(job.source, &job).second) distinct.push_back(&job);
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t /*thread*/, const std::atomic<bool>& abandoned) {
    for (std::size_t i = next++; i < distinct.size() && !abandoned; i = next++) {
      throw_if_interrupted();
      distinct[i]->kernel = backend_.compile(distinct[i]->source, cache_);
    }
  };
  in_parallel(std::min(distinct.size(), backend::available_cores()), work, [] {});
  for (Job& job : jobs) job.kernel = first_with.at(job.source)->kernel;
}

void Engine::run(std::span<const Job> jobs, const OnPoint& on_point, Audience /*audience*/) const {
  double all_work = 0;
  for (const Job& job : jobs) {
    all_work += static_cast<double>(job.points.size() * job.paths) *
                static_cast<double>(job.schedule.steps());
  }
  std::atomic<double> work_done = 0;
  BatchQueue queue(jobs, batch_size(), backend_.workers());
  std::mutex queue_mutex;
  const auto next_batch = [&] {
    const std::scoped_lock lock(queue_mutex);
    return queue.next();
  };
  OpenPoints open;

  const auto work = [&](std::size_t worker, const std::atomic<bool>& abandoned) {
    backend::BatchRunner own = runner(worker);
    const backend::BatchRunner::AfterSpan after_span = [&](double path_steps) {
      work_done += path_steps;
      throw_if_interrupted();
      if (abandoned) throw Abandoned{};
    };
    while (const std::optional<Batch> batch = next_batch()) {
      own.run(*batch, after_span);
      for (auto& [point, accumulator] : open.add(*batch, own.summarise())) {
        on_point(static_cast<std::size_t>(batch->job - jobs.data()), point,
                 std::move(accumulator).finish());
      }
    }
  };
  const auto report = [&] {
    if (control_.on_progress) control_.on_progress(std::min(work_done / all_work, 1.0));
  };
  report();
  in_parallel(queue.workers(), work, report);
  if (control_.on_progress) control_.on_progress(1);
}

}  // namespace stiction::ensemble
