// The commands that run paths.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "host/backend/cpu.hpp"
#include "host/backend/gpu.hpp"
#include "host/ensemble/failures.hpp"
#include "host/ensemble/plan.hpp"
#include "host/io/cautions.hpp"
#include "host/io/path_files.hpp"
#include "host/io/result_json.hpp"
#include "host/library/internals.hpp"
#include "host/support/files.hpp"

namespace stiction {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned most_threads = 4096;

bool has_overflowed(const kernel::Moments& moments) {
  return moments.count > 1 && std::isfinite(moments.mean) && !std::isfinite(moments.comoment);
}

double seconds_between(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

// The failed paths of a whole study, and the first of them.
class Failures {
 public:
  void add(std::size_t job, std::size_t point, const kernel::Moments& failures) {
    if (failures.count == 0) return;
    const std::scoped_lock lock(mutex_);
    if (count_ == 0 || point < point_) {
      job_ = job;
      point_ = point;
      path_ = static_cast<std::uint64_t>(failures.least);
    }
    count_ += static_cast<std::uint64_t>(failures.count);
  }

  void report(const model::Study& study, const std::vector<backend::Job>& jobs,
              const ensemble::Engine& engine, Warnings& warnings) const {
    if (count_ == 0) return;
    const std::string where =
        study.sweep.axes().empty()
            ? ""
            : fmt::format(" The first point with failures is {}.", study.sweep.label(point_));
    warnings.add(fmt::format(
        "{} of {} paths failed and are left out of every statistic, which may bias it.{} {}",
        count_, study.paths * study.sweep.size(), where,
        ensemble::explain_failure(engine, study.variants[job_], jobs[job_], point_, path_)));
  }

 private:
  std::mutex mutex_;
  std::uint64_t count_ = 0;
  std::size_t job_ = 0;
  std::size_t point_ = 0;
  std::uint64_t path_ = 0;
};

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
  const model::Study checked = model::read_study(Internals::root(study), purpose_of(command));
  std::vector<backend::Job> jobs = ensemble::plan(checked, purpose_of(command));
  Warnings warnings(options);
  const Machine machine(options, warnings);
  return Internals::result(execute(checked, command, std::move(jobs), machine.engine, warnings),
                           study);
}

}  // namespace

model::Purpose purpose_of(Command command) {
  switch (command) {
    case Command::Converge: return model::Purpose::Converge;
    case Command::Temperature: return model::Purpose::Temperature;
    default: return model::Purpose::Run;
  }
}

std::string name_of(Command command) {
  constexpr std::array names{"run", "converge", "temperature"};
  return names.at(static_cast<std::size_t>(command));
}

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

io::Json execute(const model::Study& study, Command command, std::vector<backend::Job> jobs,
                 const ensemble::Engine& engine, Warnings& warnings) {
  for (const std::string& warning : study.warnings) warnings.add(warning);
  const model::Purpose purpose = purpose_of(command);
  const Clock::time_point started = Clock::now();
  engine.compile(jobs);
  const Clock::time_point compiled = Clock::now();
  io::Json::array_t results(study.sweep.size());
  Failures failures;
  std::atomic<bool> overflowed = false;
  engine.run(jobs, [&](std::size_t job, std::size_t point, const ensemble::PointSummary& summary) {
    results[point] = io::point_result(study, purpose, study.variants[job], point, summary);
    failures.add(job, point, summary.moments[ensemble::failures]);
    if (std::any_of(summary.moments.begin(), summary.moments.end(), has_overflowed)) {
      overflowed = true;
    }
  });
  const Clock::time_point integrated = Clock::now();
  failures.report(study, jobs, engine, warnings);
  for (const std::string& caution : io::cautions(study, results)) warnings.add(caution);
  if (overflowed) {
    warnings.add(
        "some values are so large that their variance overflows. The step is probably unstable: "
        "take smaller steps.");
  }

  const backend::Backend& backend = engine.backend();
  // Growing an ordered object copies its values, so the results go in last.
  io::Json file{{"format", model::result_format},
                {"version", version()},
                {"command", name_of(command)},
                {"study", io::study_as_run(study, purpose)},
                {"results", nullptr},
                {"warnings", warnings.all()},
                {"execution",
                 {{"backend", backend.name()},
                  {"device", backend.device_name()},
                  {"threads", backend.workers()},
                  {"seconds",
                   {{"compile", seconds_between(started, compiled)},
                    {"integrate", seconds_between(compiled, integrated)}}}}}};
  file["results"] = std::move(results);
  return file;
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

void save_paths(const Study& study, std::uint64_t count, const std::filesystem::path& path,
                const Options& options) {
  const std::string extension = require_extension(path, {".csv", ".npy"}, Internals::file(study));
  require_writable(path);
  if (count == 0) throw InputError("--save-paths: 0 paths would save nothing. Give 1 or more.");
  const model::Study checked = model::read_study(Internals::root(study), model::Purpose::Run);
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
