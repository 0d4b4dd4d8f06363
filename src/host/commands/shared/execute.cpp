#include "host/commands/shared/execute.hpp"

#include <chrono>

#include "host/commands/shared/study_as_run.hpp"
#include "host/support/version.hpp"

namespace stiction::commands {

result::Result execute(const Definition& command, const Task& task) {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  const study::Study& study = task.study;
  task.diagnostics.add_all(study.diagnostics.all());

  const Clock::time_point started = Clock::now();
  task.engine.compile(task.jobs);
  const Clock::time_point compiled = Clock::now();
  result::Result result{std::string(command.name), std::string(program_version())};
  result.entries = command.driver.run(task);
  const Clock::time_point integrated = Clock::now();
  if (!task.engine.leads()) return {};

  result.study = study_as_run(study, command.driver);
  result.coordinates = result::coordinates_of(study.sweep);
  if (command.driver.conclude != nullptr && !task.engine.runs_a_shard())
    command.driver.conclude(task, result);
  result.diagnostics = task.diagnostics.all();
  const backend::Backend& backend = task.engine.backend();
  result.execution = {
      backend.name(),
      backend.device_name(),
      static_cast<std::int64_t>(backend.workers()),
      {Seconds(compiled - started).count(), Seconds(integrated - compiled).count()}};
  for (const study::InputFile& input : study.input_files)
    result.input_files.push_back({input.file, input.hash, input.path});
  return result;
}

}  // namespace stiction::commands
