// The commands that run paths.
#include <fmt/core.h>

#include <optional>

#include "host/api/internals.hpp"
#include "host/commands/merge/shards.hpp"
#include "host/commands/run/path_files.hpp"
#include "host/commands/shared/execute.hpp"
#include "host/commands/shared/identity.hpp"
#include "host/jit/host_compiler.hpp"
#include "host/result/arrays.hpp"
#include "host/runtime/backend_selector.hpp"
#include "host/runtime/ranks.hpp"
#include "host/support/files.hpp"

namespace stiction {
namespace {

constexpr unsigned most_threads = 4096;

// A paused batch goes to the leader's memory, and to the disk.
constexpr std::size_t largest_saved_batch = std::size_t{1} << 30U;

runtime::BackendSelector::Request request_of(const Options& options) {
  if (options.threads > most_threads) {
    throw InputError(
        {.option = "threads"},
        fmt::format("{} is more than the limit of {}. Give fewer.", options.threads, most_threads));
  }
  return {options.backend, options.threads, options.ranks,
          static_cast<double>(options.shard.value_or(Shard{}).count)};
}

// What one call runs on.
struct Machine {
  Machine(const runtime::BackendSelector::Request& request, const Diagnostics& diagnostics,
          runtime::Control control)
      : selector(request, diagnostics),
        cache(diagnostics),
        engine(selector, cache, std::move(control)) {}

  runtime::BackendSelector selector;
  jit::Cache cache;
  runtime::Engine engine;
};

runtime::Control control_of(const Options& options, runtime::Checkpoint* checkpoint) {
  runtime::Control control{.on_progress = options.on_progress,
                           .interrupt = options.interrupt,
                           .ranks = options.ranks,
                           .shard = options.shard.value_or(Shard{}),
                           .checkpoint = checkpoint,
                           .checkpoint_seconds = options.checkpoint_seconds,
                           .kernels = Internals::kernels(options),
                           .is_shard = options.shard.has_value()};
  if (options.deadline) control.deadline = *options.deadline;
  if (!options.checkpoint.empty()) control.largest_batch_bytes = largest_saved_batch;
  return control;
}

// A rank that does not lead warns only of its own machine. The study's warnings are the leader's.
void follow(const commands::Definition& command, const study::Study& study,
            std::vector<backend::Job>& jobs, const Options& options) {
  const Diagnostics own(
      [caller = diagnostics_for(options), rank = options.ranks->rank()](Diagnostic diagnostic) {
        diagnostic.message = fmt::format("rank {}: {}", rank, diagnostic.message);
        caller.add(std::move(diagnostic));
      });
  Machine machine(request_of(options), own, control_of(options, nullptr));
  execute(command, {study, jobs, machine.engine, Diagnostics()});
}

result::Result lead(const commands::Definition& command, const study::Study& study,
                    std::vector<backend::Job>& jobs, const Options& options) {
  const Diagnostics diagnostics = diagnostics_for(options);
  const std::unique_ptr<FileLock> lock = commands::lock_checkpoint(options.checkpoint);
  std::optional<runtime::Checkpoint> checkpoint;
  if (!options.checkpoint.empty() || options.shard) {
    checkpoint.emplace(commands::open_checkpoint(
        options.checkpoint, identity_of(study, command, options.shard), diagnostics, lock.get()));
  }
  Machine machine(request_of(options), diagnostics,
                  control_of(options, checkpoint ? &*checkpoint : nullptr));
  result::Result result;
  try {
    result = execute(command, {study, jobs, machine.engine, diagnostics});
  } catch (const Stopped&) {
    throw;
  } catch (const Interrupted&) {
    if (!checkpoint || !checkpoint->has_file()) throw;
    // It came while compiling or reporting, which add nothing to a checkpoint.
    if (!std::filesystem::exists(options.checkpoint)) checkpoint->save();
    throw Stopped("stopped. The same command resumes from " + options.checkpoint.string() + ".");
  }
  if (options.ranks != nullptr) result.execution.ranks = options.ranks->size();
  if (checkpoint && checkpoint->has_file()) result.execution.resumed = checkpoint->resumed();
  if (checkpoint && options.shard)
    result.shard = commands::sums_of(*options.shard, checkpoint->snapshot());
  return result;
}

using UsePaths = std::function<void(commands::SavedPaths& paths, const runtime::Engine& engine,
                                    const study::Study& study)>;

void with_saved_paths(const Study& study, std::uint64_t count, const Options& options,
                      const UsePaths& use) {
  if (count == 0)
    throw InputError({.option = "count"}, "0 paths would save nothing. Give 1 or more.");
  const study::Study checked = checked_study(study, Command::Run);
  commands::SavedPaths paths(checked, count);
  const Diagnostics diagnostics = diagnostics_for(options);
  if (count > checked.paths) {
    diagnostics.warn("fewer-paths-saved",
                     fmt::format("`count`: the study has only {} paths, so that many are saved.",
                                 checked.paths));
  }
  // They are run by one worker, one point after another.
  Machine machine({options.backend, 1, nullptr, static_cast<double>(checked.sweep.size())},
                  diagnostics,
                  {.on_progress = options.on_progress,
                   .interrupt = options.interrupt,
                   .kernels = Internals::kernels(options)});
  use(paths, machine.engine, checked);
}

}  // namespace

std::vector<Command> study_commands() {
  std::vector<Command> all;
  for (const commands::RegistryRow& row : commands::registry()) {
    if (row.id) all.push_back(*row.id);
  }
  return all;
}

std::string_view command_name(Command command) { return commands::definition_of(command).name; }

Result perform(Command command, const Study& study, const Options& options) {
  const commands::Definition& definition = commands::definition_of(command);
  if (!(options.checkpoint_seconds >= 0)) {
    throw InputError(
        {.option = "checkpoint_seconds"},
        fmt::format(
            "an interval of {} is not possible. Give a positive one, or 0 to have it chosen.",
            options.checkpoint_seconds));
  }
  if (options.shard) require_shardable(*options.shard, definition);
  study::Study checked = checked_study(study, command);
  checked.is_audited = checked.is_audited && options.audit;
  std::vector<backend::Job> jobs = definition.driver.plan(checked);
  if (options.ranks != nullptr) {
    options.ranks->require_same_study(
        fmt::format("{} {} {} {} {}", version(), jit::kernel_headers_hash(), checked.paths,
                    checked.is_audited, identity_of(checked, definition, options.shard).dump()));
    if (!options.ranks->leads()) {
      follow(definition, checked, jobs, options);
      return Internals::wrap({});
    }
  }
  return Internals::wrap(lead(definition, checked, jobs, options),
                         Internals::file(study).sources());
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

Result rare(const Study& study, const Options& options) {
  return perform(Command::Rare, study, options);
}

Result spectrum(const Study& study, const Options& options) {
  return perform(Command::Spectrum, study, options);
}

Result merge(const std::vector<std::filesystem::path>& shards, const Options& options) {
  auto [result, sources] =
      commands::merge_shards(shards, options.audit, diagnostics_for(options), options.interrupt);
  return Internals::wrap(std::move(result), std::move(sources));
}

void save_paths(const Study& study, std::uint64_t count, const std::filesystem::path& path,
                const Options& options) {
  const bool is_csv =
      require_extension(path, {".csv", ".npy"}, Internals::file(study).sources()) == ".csv";
  require_writable(path);
  with_saved_paths(study, count, options,
                   [&](commands::SavedPaths& paths, const runtime::Engine& engine,
                       const study::Study& /*checked*/) {
                     write_paths(paths, engine, path,
                                 is_csv ? commands::PathFormat::Csv : commands::PathFormat::Npy);
                   });
}

Paths sample_paths(const Study& study, std::uint64_t count, const Options& options) {
  const Diagnostics diagnostics = diagnostics_for(options);
  Paths all;
  with_saved_paths(
      study, count, options,
      [&](commands::SavedPaths& paths, const runtime::Engine& engine, const study::Study& checked) {
        diagnostics.add_all(checked.diagnostics.all());
        all = paths_in_memory(paths, engine);
        for (const result::Coordinate& coordinate : result::coordinates_of(checked.sweep)) {
          all.keys.push_back(coordinate.key);
          all.sweep.push_back(result::coordinate_array(coordinate));
        }
      });
  if (const auto failed = std::ranges::count(all.failed.values, 1); failed > 0) {
    diagnostics.warn("failed-paths",
                     fmt::format("{} of {} paths failed, and are marked as such. Leaving them out "
                                 "may bias a mean. \"run\" says why they failed.",
                                 failed, all.failed.values.size()));
  }
  return all;
}

}  // namespace stiction
