#include "host/backend/speed.hpp"

#include <algorithm>
#include <limits>

#include "host/backend/job.hpp"

namespace stiction::backend {
namespace {

constexpr double values_in_registers = 128;

// The seconds that one processor needs.
struct Load {
  double when_full = 0;
  double longest_leaf = 0;  // which no number of processors shortens
  double job_by_job = 0;    // if each job is too small to fill it
};

Load load_of(std::span<const Job> jobs, const Speed& speed, double parts) {
  Load load;
  for (const Job& job : jobs) {
    const auto steps = static_cast<double>(job.schedule.steps());
    const auto points = static_cast<double>(job.points.size());
    const auto paths = static_cast<double>(job.paths);
    const double path = steps * speed.throughput.step(job) +
                        static_cast<double>(job.columns) * speed.throughput.memory_value;
    const double leaf =
        speed.batch_seconds +
        std::max(steps * speed.latency.step(job), static_cast<double>(job.largest_leaf()) * path);
    load.when_full += points * paths * path / parts;
    load.longest_leaf = std::max(load.longest_leaf, leaf);
    load.job_by_job += leaf * std::min(1.0, points * static_cast<double>(job.leaves()) / parts) /
                       static_cast<double>(speed.streams);
  }
  return load;
}

}  // namespace

double UnitTimes::step(const Job& job) const {
  const Schedule& schedule = job.schedule;
  const auto grids = static_cast<double>(schedule.grids.size());
  const double in_memory =
      std::max(static_cast<double>(job.carried) / grids - values_in_registers, 0.0);
  const double on_one_grid =
      job.cost.operations * (job.cost.is_single ? single_operation : double_operation) +
      in_memory * memory_value;
  double seconds = job.cost.gaussians * gaussian;
  for (std::size_t grid = 0; grid < schedule.grids.size(); ++grid) {
    seconds += on_one_grid / static_cast<double>(schedule.steps_per_row(grid));
  }
  return seconds;
}

// Between a fast core and a slow one, on the workloads of docs/development/benchmarks.md.
Speed core_speed(int vector_bytes) {
  constexpr double instruction = 0.3e-9;
  constexpr double gaussian_instructions = 48;
  constexpr double dependent = 0.4e-9;
  const double in_single = instruction * sizeof(float) / vector_bytes;
  return {
      .latency = {dependent, dependent, 10 * dependent, dependent},
      .throughput = {in_single, 2 * in_single, gaussian_instructions * in_single, 8 * in_single},
      .batch_seconds = 20e-6};
}

// From counts of instructions and NVIDIA's published rates. No card has been timed.
Speed gpu_speed(const GpuHardware& gpu) {
  constexpr double gaussian_instructions = 40;
  constexpr double memory_instructions = 200;  // that the card could do while it moves 16 bytes
  constexpr double dependent_cycles = 4;
  constexpr double memory_cycles = 30;
  const double units = gpu.multiprocessors * (gpu.architecture <= 80 ? 64 : 128);
  const double instruction = 1 / (units * gpu.hertz);
  const double dependent = dependent_cycles / gpu.hertz;
  return {.latency = {dependent, dependent * std::max(2.0, gpu.double_slowdown / 8.0),
                      gaussian_instructions * dependent, memory_cycles / gpu.hertz},
          .throughput = {instruction, gpu.double_slowdown * instruction,
                         gaussian_instructions * instruction, memory_instructions * instruction},
          .batch_seconds = 1e-3,
          .streams = 32};
}

double expected_seconds(std::span<const Job> jobs, std::span<const Processors> processors,
                        double parts) {
  if (jobs.empty()) return 0;
  double rate = 0;
  double longest_leaf = std::numeric_limits<double>::infinity();
  for (const auto& [speed, count] : processors) {
    const Load load = load_of(jobs, speed, parts);
    rate += count / std::max(load.when_full, load.job_by_job);
    longest_leaf = std::min(longest_leaf, load.longest_leaf);
  }
  return std::max(1 / rate, longest_leaf);
}

}  // namespace stiction::backend
