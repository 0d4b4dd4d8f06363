// Running a command on an engine of the test's own making.
#pragma once

#include "host/api/internals.hpp"
#include "host/commands/shared/execute.hpp"

namespace stiction::test {

// With no `pilot_paths`, the audit is off.
inline Result perform_on(const runtime::Engine& engine, Command command, const Study& study,
                         const Diagnostics& diagnostics = {}, std::uint64_t pilot_paths = 0) {
  const commands::Definition& definition = commands::definition_of(command);
  study::Study checked = checked_study(study, command);
  checked.is_audited = pilot_paths > 0;
  if (checked.is_audited) checked.ample_pilot_paths = pilot_paths;
  std::vector<backend::Job> jobs = definition.driver.plan(checked);
  return Internals::wrap(execute(definition, {checked, jobs, engine, diagnostics}));
}

}  // namespace stiction::test
