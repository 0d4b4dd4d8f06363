#include "host/commands/check/check.hpp"

#include "host/commands/check/description.hpp"
#include "host/commands/registry.hpp"
#include "host/study/inputs.hpp"

namespace stiction::commands {
namespace {

void check_expressions_of_sections(const study::Draft& draft) {
  for (const study::Section& section : sections()) {
    if (section.check_expressions != nullptr && draft.study.source.find(section.key))
      section.check_expressions(draft);
  }
}

// Planning finds what is past the limits on size.
study::Study read_for_run(const study::Field& root, const ReadStudy& read) {
  const Driver& run = definition_of(Command::Run).driver;
  const Driver& converge = definition_of(Command::Converge).driver;
  const bool converges = root.find(converge.section.key).has_value();
  // Sensitivities would change the model that is described, and are checked apart.
  study::Study study = read({.sensitivities = study::Reading::Sensitivities::Ignored,
                             .add_observables = check_expressions_of_sections,
                             .couple_grids = converges ? converge.reading.couple_grids : nullptr});
  run.plan(study);
  if (converges) converge.plan(study);
  if (root.find("sensitivities")) {
    const study::Study differentiated = read(run.reading);
    run.plan(differentiated);
    study.diagnostics.add_all(differentiated.diagnostics.all());
  }
  return study;
}

// The settings of the commands that read_for_run has not stood in for.
void check_other_sections(const study::Field& root, const ReadStudy& read) {
  for (const RegistryRow& row : registry()) {
    const Driver& driver = row.definition.driver;
    const auto section = driver.section.key.empty() ? std::nullopt : root.find(driver.section.key);
    if (!section) continue;
    if (driver.section.check_values != nullptr) driver.section.check_values(*section);
    // Such a command reads its settings with its model. What it refuses elsewhere in the study,
    // such as a pool, does not stop the other commands.
    if (driver.reading.read_own_model != nullptr && !section->keys().empty()) {
      static_cast<void>(
          read({.has_series = false, .read_own_model = driver.reading.read_own_model}));
    }
  }
}

}  // namespace

Report check_study(const study::Field& root, const ReadStudy& read,
                   const Diagnostics& diagnostics) {
  const bool is_motion = study::has_only_inputs(root);
  const Driver& driver = definition_of(is_motion ? Command::Spectrum : Command::Run).driver;
  const study::Study study = is_motion ? read(driver.reading) : read_for_run(root, read);
  if (is_motion) driver.plan(study);
  check_other_sections(root, read);
  diagnostics.add_all(study.diagnostics.all());
  return describe(study, driver);
}

}  // namespace stiction::commands
