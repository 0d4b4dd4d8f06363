// Running a command on an engine of the test's own making.
#pragma once

#include "host/api/internals.hpp"
#include "host/commands/shared/execute.hpp"

namespace stiction::test {

inline Result perform_on(const runtime::Engine& engine, Command command, const Study& study,
                         const Diagnostics& diagnostics = {}) {
  const commands::Definition& definition = commands::definition_of(command);
  const study::Study checked = checked_study(study, command);
  std::vector<backend::Job> jobs = definition.driver.plan(checked);
  return Internals::wrap(execute(definition, {checked, jobs, engine, diagnostics}));
}

}  // namespace stiction::test
