// Compiles jobs and runs them on all the workers of a backend, and of the other ranks.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <limits>
#include <span>

#include "host/backend/batch_runner.hpp"
#include "host/runtime/work.hpp"

namespace stiction::runtime {

class BackendSelector;
class Checkpoint;
class KernelStore;

struct Control {
  std::function<void(double fraction)> on_progress = {};  // on the calling thread
  const std::atomic<bool>* interrupt = nullptr;

  // Results never depend on these. They are here so that the tests can show it.
  std::size_t largest_batch = std::numeric_limits<std::size_t>::max();
  std::int64_t longest_span = std::numeric_limits<std::int64_t>::max();

  Ranks* ranks = nullptr;
  Shard shard = {};
  // The leader's. A shard needs one, if only in memory.
  Checkpoint* checkpoint = nullptr;
  double checkpoint_seconds = 0;  // 0 is automatic
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  std::size_t largest_batch_bytes = std::numeric_limits<std::size_t>::max();
  // For merging, which may run no path at all.
  bool compiles_on_launch = false;

  KernelStore* kernels = nullptr;
  bool is_shard = false;  // even if the only one

  [[nodiscard]] bool is_interrupted() const { return interrupt != nullptr && interrupt->load(); }
};

// Its methods throw Interrupted and MachineError. Where there are ranks, all of them must call
// compile and run alike.
class Engine {
 public:
  Engine(const backend::Backend& backend, jit::Cache& cache, Control control);
  Engine(BackendSelector& selector, jit::Cache& cache, Control control);

  // For the backend that suits them. Jobs with the same source share a kernel.
  void compile(std::span<backend::Job> jobs) const;

  // Where the work is known only as the run goes on: if another backend suits `work`, takes that
  // one, and compiles `jobs` again. Ranks do not wait for each other here.
  void reconsider(std::span<const backend::Job> work, std::span<backend::Job> jobs) const;

  // Where several processes share the work, who is given the points.
  enum class Audience { Leader, Everyone };
  void run(std::span<const backend::Job> jobs, const OnPoint& on_point,
           Audience audience = Audience::Leader) const;

  // Whether this process is the one that reports.
  [[nodiscard]] bool leads() const;

  [[nodiscard]] bool has_ranks() const { return control_.ranks != nullptr; }
  [[nodiscard]] bool runs_a_shard() const { return control_.is_shard; }

  // The same engine, whose progress is this part of the whole.
  [[nodiscard]] Engine for_part(double from, double to) const;

  // The same engine with no shard and no checkpoint, for a little work that every shard needs.
  [[nodiscard]] Engine unsaved() const;

  void show_progress(double fraction) const {
    if (control_.on_progress && leads()) control_.on_progress(fraction);
  }

  // The leader's bytes, on every rank.
  [[nodiscard]] std::string broadcast(std::string bytes) const;

  // For work on the calling thread: a runner, and what to give it after each span.
  [[nodiscard]] backend::BatchRunner runner(std::size_t worker = 0) const;
  [[nodiscard]] backend::BatchRunner::AfterSpan interruption() const;
  [[nodiscard]] backend::BatchSize batch_size() const;

  [[nodiscard]] const backend::Backend& backend() const;

 private:
  void prepare(std::span<backend::Job> jobs) const;
  void compile_here(std::span<backend::Job> jobs) const;
  void emit(std::span<const backend::Job> jobs, const Work& work, const OnPoint& on_point) const;
  void throw_if_interrupted() const;

  // One of the two is null.
  const backend::Backend* backend_ = nullptr;
  BackendSelector* selector_ = nullptr;
  jit::Cache& cache_;
  Control control_;
};

}  // namespace stiction::runtime
