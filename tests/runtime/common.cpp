#include "runtime/common.hpp"

#include "host/commands/shared/identity.hpp"
#include "support/engines.hpp"

namespace stiction::test {

std::string results_on(const backend::Backend& backend, const runtime::Control& control,
                       const Settings& settings) {
  const Study study = make_study(cluster_study, settings);
  jit::Cache cache{Diagnostics()};
  const runtime::Engine engine(backend, cache, control);
  const Result result = perform_on(engine, Command::Run, study);
  return engine.leads() ? results_in(result) : "";
}

runtime::Checkpoint checkpoint_at(const std::string& file, const Settings& settings) {
  const Study study = make_study(cluster_study, settings);
  return commands::open_checkpoint(
      file,
      identity_of(checked_study(study, Command::Run), commands::definition_of(Command::Run), {}),
      Diagnostics([](const Diagnostic& warning) { ADD_FAILURE() << warning.message; }));
}

std::size_t paused_leaves(const std::string& file) {
  std::size_t leaves = 0;
  for (const runtime::Stage& stage :
       runtime::parse_snapshot(read_file(file, std::size_t{1} << 30U), file).stages) {
    for (const auto& entry : stage.work) leaves += entry.second.paused.size();
  }
  return leaves;
}

}  // namespace stiction::test
