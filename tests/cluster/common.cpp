#include "cluster/common.hpp"

#include "host/ensemble/plan.hpp"
#include "host/library/identity.hpp"
#include "host/library/internals.hpp"

namespace stiction::test {

std::string results_on(const backend::Backend& backend, const ensemble::Control& control,
                       const Settings& settings) {
  const Study study = make_study(cluster_study, settings);
  const model::Study checked = checked_study(study, Command::Run);
  const Options options;
  Warnings warnings(options);
  jit::Cache cache(warnings.sink());
  const ensemble::Engine engine(backend, cache, control);
  const io::Json file = execute(checked, Command::Run, ensemble::plan(checked, model::Purpose::Run),
                                engine, warnings);
  return file.is_null() ? "" : results_in(io::to_text(file));
}

ensemble::Checkpoint checkpoint_at(const std::string& file, const Settings& settings) {
  const Study study = make_study(cluster_study, settings);
  return open_checkpoint(file, identity_of(checked_study(study, Command::Run), Command::Run, {}),
                         [](const std::string& warning) { ADD_FAILURE() << warning; });
}

std::size_t paused_leaves(const std::string& file) {
  std::size_t leaves = 0;
  for (const ensemble::Stage& stage :
       ensemble::parse_snapshot(read_file(file, std::size_t{1} << 30U), file).stages) {
    for (const auto& entry : stage.work) leaves += entry.second.paused.size();
  }
  return leaves;
}

}  // namespace stiction::test
