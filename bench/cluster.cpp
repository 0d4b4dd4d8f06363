// What long and large runs cost: a second rank, checkpoints, messages, and the leader's merging.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <limits>

#include "../tests/runtime/mpirun.hpp"
#include "../tests/runtime/simulation.hpp"
#include "../tests/runtime/thread_ranks.hpp"
#include "host/api/internals.hpp"
#include "host/runtime/work_store.hpp"
#include "host/support/files.hpp"
#include "measure.hpp"

namespace stiction::bench {
namespace {

namespace fs = std::filesystem;

constexpr double never = std::numeric_limits<double>::infinity();

Study oscillator(double paths, double steps) {
  Study study = Study::from_json(example("coulomb-oscillator"));
  return study.set("paths", fmt::format("{:.0f}", paths))
      .set("time.steps", fmt::format("{:.0f}", steps));
}

double thread_seconds() {
  timespec now{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// The wall time of the integration, with one thread in each rank.
double time_ranks(const fs::path& folder, int ranks) {
  const fs::path program = fs::read_symlink("/proc/self/exe").parent_path() / "../stiction";
  std::vector<std::string> words = test::as_ordinary_user(folder, program);
  const std::vector<std::string> launcher = test::mpirun(ranks);
  words.insert(words.end(), launcher.begin(), launcher.end());
  words.insert(words.end(), {"--wdir", folder, "./stiction", "run", "study.json", "--no-audit",
                             "--backend", "cpu", "--threads", "1", "--paths", "3e6", "--set",
                             "time.steps=1000", "-o", "result.json"});
  const std::optional<Finished> finished = run_program(words);
  if (!finished || !finished->succeeded) {
    throw MachineError("mpirun failed. " + (finished ? finished->output : ""));
  }
  return result::Json::parse(
      std::ifstream(folder / "result.json"))["execution"]["seconds"]["integrate"];
}

void cluster_two_ranks(benchmark::State& state) {
  if (on_gpu() || !runtime::has_mpi() || !test::has_open_mpi()) {
    return state.SkipWithError("this is for the CPU, and needs Open MPI");
  }
  const TemporaryFolder folder;
  write_file(folder.path() / "study.json", example("coulomb-oscillator"));
  double one = never;
  double two = never;
  while (state.KeepRunning()) {
    one = std::min(one, time_ranks(folder.path(), 1));
    two = std::min(two, time_ranks(folder.path(), 2));
  }
  report({"2 ranks against 1", fmt::format("{:.2f} times as fast", one / two), "at least 1.85",
          met_if(one / two >= 1.85)});
}
BENCHMARK(cluster_two_ranks)->Iterations(3)->Unit(benchmark::kMillisecond);

// The paths are long, so that each checkpoint has their states too. A run of a few seconds is the
// worst case, as checkpoints then grow rarer.
void cluster_checkpoints(benchmark::State& state) {
  const Study study = oscillator(on_gpu() ? 3e5 : 3e4, on_gpu() ? 2e6 : 1.5e5);
  double plain = never;
  double saving = never;
  while (state.KeepRunning()) {
    const TemporaryFolder folder;
    Options with = options();
    with.checkpoint = folder.path() / "checkpoint";
    const std::string seconds = "/execution/seconds/integrate";
    plain = std::min(plain, run(study, options()).number(seconds).value_or(never));
    saving = std::min(saving, run(study, with).number(seconds).value_or(never));
  }
  report({fmt::format("checkpoints, in a run of {:.1f} s", plain),
          fmt::format("{:+.1f}%", 100 * (saving / plain - 1)), "under 2%",
          met_if(saving < 1.02 * plain)});
}
BENCHMARK(cluster_checkpoints)->Iterations(3)->Unit(benchmark::kMillisecond);

// Two steps make one output, and so a node of 6 statistics.
void cluster_messages(benchmark::State& state) {
  constexpr double nodes_per_doubling = 4;
  const auto paths = static_cast<double>(state.range(0));
  const Study study = oscillator(paths, 2).set("time.outputs", "1");
  const auto jobs = planned_jobs(study, Command::Run);
  const auto node = static_cast<double>(jobs[0].statistics.size() * sizeof(kernel::Moments));
  test::ThreadRanks pair(2);
  while (state.KeepRunning()) {
    pair.run([&](Ranks& ranks) {
      run(study, {.backend = Backend::Cpu, .threads = 1, .ranks = &ranks, .audit = false});
    });
  }
  const auto bytes = static_cast<double>(pair.bytes_sent(1));
  const double bound = nodes_per_doubling * node * std::log2(paths);
  report({fmt::format("sent by one of 2 ranks, {:.0e} paths", paths),
          fmt::format("{:.0f} bytes", bytes),
          fmt::format("under {:.0f}, or 4 nodes a doubling", bound), met_if(bytes < bound)});
}
BENCHMARK(cluster_messages)
    ->Arg(100'000)
    ->Arg(10'000'000)
    ->Arg(300'000'000)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

// The message with which a rank would report these ranges.
std::string report_of(const backend::Job& job, const std::vector<runtime::LeafRange>& ranges) {
  backend::BatchSummary summary;
  for (const runtime::LeafRange& range : ranges) {
    const std::vector<backend::Subtree> subtrees = test::subtrees_of(range);
    summary.subtrees.insert(summary.subtrees.end(), subtrees.begin(), subtrees.end());
  }
  summary.moments.assign(summary.subtrees.size() * job.statistics.size(), {256, 0.3, 0.3, 2, 0, 1});
  runtime::Work work;
  work[{0, 0}].done.add({&job}, summary, 0);
  ByteWriter writer;
  write_work(work, writer);
  return writer.bytes;
}

// The real scheduler and the real merging, for GPUs and a network that are only assumed.
void cluster_thousand_gpus(benchmark::State& state) {
  constexpr double speed = 1e11;  // path-steps a second, give or take 20%
  constexpr double answer_seconds = 20e-6;
  constexpr double delay_seconds = 2e-3;
  constexpr double bytes_per_second = 1e9;
  constexpr double paths = 1e10;
  const auto steps = static_cast<double>(state.range(0));
  const Study study = oscillator(paths, steps);
  const auto jobs = planned_jobs(study, Command::Run);
  std::vector<double> speeds;
  for (int gpu = 0; gpu < 1000; ++gpu) speeds.push_back(speed * (0.8 + 0.1 * (gpu % 5)));
  const test::Simulation assigned =
      test::simulate(jobs, speeds, 1U << 18U, answer_seconds, delay_seconds);

  double merging = 0;
  double bytes = 0;
  while (state.KeepRunning()) {
    runtime::Work work;
    runtime::WorkStore store(jobs, work, {});
    for (const std::vector<runtime::LeafRange>& own : assigned.ranges) {
      const std::string message = report_of(jobs[0], own);
      bytes += static_cast<double>(message.size());
      const double started = thread_seconds();
      ByteReader reader(message);
      store.add(runtime::read_work(reader));
      merging += thread_seconds() - started;
    }
  }
  const double ideal = paths * steps / (1000 * speed);
  report(
      {fmt::format("1,000 GPUs on {:.0f} s of work, estimated", ideal),
       fmt::format("{:.1f}% efficient; dealing alone {:.1f}%; {:.0f} MB merged in {:.2f} s",
                   100 * ideal / (ideal / assigned.efficiency + merging + bytes / bytes_per_second),
                   100 * assigned.efficiency, bytes * 1e-6, merging)});
  // Other benchmarks read this process's peak memory.
  ::malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}
BENCHMARK(cluster_thousand_gpus)
    ->Arg(100'000)
    ->Arg(1'000'000)
    ->Arg(10'000'000)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stiction::bench
