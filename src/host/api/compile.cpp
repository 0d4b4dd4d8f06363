// Filling the cache ahead of a job.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "host/api/internals.hpp"
#include "host/backend/cpu.hpp"
#include "host/backend/gpu.hpp"
#include "host/commands/run/saved_paths.hpp"
#include "host/result/json.hpp"
#include "host/support/text.hpp"

namespace stiction {
namespace {

using Precompile = std::function<void(const std::string& source, jit::Cache& cache)>;

Precompile precompiler_for(const std::string& target) {
  if (const jit::CpuTarget* cpu = jit::find_cpu_target(target)) {
    return [cpu](const std::string& source, jit::Cache& cache) {
      backend::precompile_for_cpu(source, *cpu, cache);
    };
  }
  int architecture = 0;
  const char* end = target.data() + target.size();
  if (target.starts_with("sm_") &&
      std::from_chars(target.data() + 3, end, architecture).ptr == end && architecture >= 50 &&
      architecture < 1000) {
    return [architecture](const std::string& source, jit::Cache& cache) {
      backend::precompile_for_gpu(source, architecture, cache);
    };
  }
  std::vector<std::string> names;
  for (const char* name : {"x86-64-v4", "x86-64-v3", "x86-64", "portable"}) {
    if (jit::find_cpu_target(name) != nullptr) names.emplace_back(name);
  }
  throw InputError({.option = "target"},
                   fmt::format("there is no target {}. Give {}, or a GPU such as sm_90.",
                               quote(target), listed(names, "or")));
}

// Under Backend::Auto it is a GPU's, since the size of the job is not yet known. If the job turns
// out small, and its node has no compiler, it takes the GPU's kernels all the same.
std::string target_here(const Options& options) {
  const Diagnostics diagnostics = diagnostics_for(options);
  if (options.backend == Backend::Cpu) return jit::chosen_cpu_target().name;
  const backend::GpuSurvey survey = backend::find_gpus();
  if (options.backend == Backend::Auto && survey.gpus.empty() && survey.faults.empty()) {
    return jit::chosen_cpu_target().name;
  }
  try {
    std::string target = backend::make_cuda_backend(survey, diagnostics)->target();
    if (options.backend == Backend::Auto) backend::require_gpu_compiler();
    return target;
  } catch (const MachineError& error) {
    if (options.backend == Backend::Cuda) throw;
    diagnostics.warn("gpu-unusable",
                     fmt::format("the CPU is the target, because {}", error.what()));
    return jit::chosen_cpu_target().name;
  }
}

void add_sources(Study study, Command command, const Options& options,
                 std::set<std::string>& sources) {
  // The tolerance may come only on the job's command line, and changes no kernel.
  if (command == Command::Estimate) study.set("estimate.tolerance", "1");
  const commands::Driver& driver = commands::definition_of(command).driver;
  study::Study checked = checked_study(study, command);
  checked.is_audited = checked.is_audited && options.audit;
  for (backend::Job& job : driver.plan(checked)) sources.insert(std::move(job.source));
  if (driver.later_kernels == nullptr) return;
  for (std::string& source : driver.later_kernels(checked)) sources.insert(std::move(source));
}

// Those of saved paths, which some studies cannot have.
void add_saving_sources(const Study& study, std::set<std::string>& sources) try {
  const commands::SavedPaths paths(checked_study(study, Command::Run), 1);
  for (const backend::Job& job : paths.jobs()) sources.insert(job.source);
} catch (const InputError&) {
  return;
}

}  // namespace

Report compile(const Study& study, const std::string& target, const std::vector<Command>& commands,
               const Options& options) {
  const std::string name = target.empty() ? target_here(options) : lowercase(target);
  const Precompile precompile = precompiler_for(name);

  std::set<std::string> sources;
  std::vector<std::string> served;
  for (const Command command : commands.empty() ? study_commands() : commands) {
    try {
      add_sources(study, command, options, sources);
      served.emplace_back(command_name(command));
    } catch (const InputError&) {
      if (!commands.empty()) throw;
    }
  }
  if (served.empty()) add_sources(study, Command::Run, options, sources);  // to say what is wrong
  if (std::count(served.begin(), served.end(), "run") > 0) add_saving_sources(study, sources);

  jit::Cache cache(
      Diagnostics([](const Diagnostic& trouble) { throw MachineError(trouble.message); }));
  for (const std::string& source : sources) {
    if (options.interrupt != nullptr && options.interrupt->load()) throw Interrupted();
    precompile(source, cache);
  }
  const std::string folder = cache.folder().string();
  return {fmt::format("{} for {} in {}, for {}.\n", counted(sources.size(), "kernel"), name, folder,
                      listed(served)),
          result::to_text({{"target", name},
                           {"commands", served},
                           {"kernels", sources.size()},
                           {"cache", folder}})};
}

}  // namespace stiction
