// The commands that run paths.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "host/backend/cpu.hpp"
#include "host/backend/gpu.hpp"
#include "host/ensemble/plan.hpp"
#include "host/io/path_files.hpp"
#include "host/library/internals.hpp"
#include "host/support/files.hpp"

namespace stiction {
namespace {

constexpr unsigned most_threads = 4096;

// What one call runs on.
struct Machine {
  Machine(const Options& options, Warnings& warnings)
      : backend(choose_backend(options, warnings)),
        cache(warnings.sink()),
        engine(*backend, cache, {options.on_progress, options.interrupt}) {}

  std::unique_ptr<backend::Backend> backend;
  jit::Cache cache;
  ensemble::Engine engine;
};

Result perform(Command command, const Study& study, const Options& options) {
  const model::Study checked = checked_study(study, command);
  std::vector<backend::Job> jobs = ensemble::plan(checked, purpose_of(command));
  Warnings warnings(options);
  const Machine machine(options, warnings);
  return Internals::result(execute(checked, command, std::move(jobs), machine.engine, warnings),
                           study);
}

}  // namespace

std::unique_ptr<backend::Backend> choose_backend(const Options& options, Warnings& warnings) {
  if (options.threads > most_threads) {
    throw InputError(fmt::format("--threads: {} is more than the limit of {}. Give fewer.",
                                 options.threads, most_threads));
  }
  if (options.backend == Backend::Cuda) return backend::make_cuda_backend();
  if (options.backend == Backend::Auto && !backend::find_gpus().gpus.empty()) {
    try {
      return backend::make_cuda_backend();
    } catch (const MachineError& error) {
      warnings.add(fmt::format("there is a GPU, but the CPU is used, because {}", error.what()));
    }
  }
  return backend::make_cpu_backend(
      options.threads == 0 ? backend::available_cores() : options.threads,
      jit::chosen_cpu_target());
}

Result run(const Study& study, const Options& options) {
  return perform(Command::Run, study, options);
}

Result converge(const Study& study, const Options& options) {
  return perform(Command::Converge, study, options);
}

Result temperature(const Study& study, const Options& options) {
  return perform(Command::Temperature, study, options);
}

Result estimate(const Study& study, const Options& options) {
  return perform(Command::Estimate, study, options);
}

Result spectrum(const Study& study, const Options& options) {
  return perform(Command::Spectrum, study, options);
}

void save_paths(const Study& study, std::uint64_t count, const std::filesystem::path& path,
                const Options& options) {
  const std::string extension =
      require_extension(path, {".csv", ".npy"}, Internals::sources(study));
  require_writable(path);
  if (count == 0) throw InputError("--save-paths: 0 paths would save nothing. Give 1 or more.");
  const model::Study checked = checked_study(study, Command::Run);
  ensemble::SavedPaths paths(checked, count);
  Warnings warnings(options);
  if (count > checked.paths) {
    warnings.add(fmt::format("--save-paths: the study has only {} paths, so that many are saved.",
                             checked.paths));
  }
  const Machine machine(options, warnings);
  io::write_paths(paths, machine.engine, path,
                  extension == ".csv" ? io::PathFormat::Csv : io::PathFormat::Npy);
}

}  // namespace stiction
