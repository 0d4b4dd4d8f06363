#include "host/commands/registry.hpp"

#include "host/commands/converge/converge.hpp"
#include "host/commands/estimate/estimate.hpp"
#include "host/commands/identify/identify.hpp"
#include "host/commands/rare/rare.hpp"
#include "host/commands/run/run.hpp"
#include "host/commands/spectrum/spectrum.hpp"
#include "host/commands/temperature/temperature.hpp"
#include "stiction/error.hpp"

namespace stiction::commands {

std::span<const RegistryRow> registry() {
  static const std::vector<RegistryRow> rows{
      {Command::Run, define_run()},
      {Command::Converge, define_converge()},
      {Command::Temperature, define_temperature()},
      {Command::Estimate, define_estimate()},
      {Command::Spectrum, define_spectrum()},
      {Command::Rare, define_rare()},
      {std::nullopt, define_identify()},
  };
  return rows;
}

const Definition& definition_of(Command command) {
  for (const RegistryRow& row : registry()) {
    if (row.id == command) return row.definition;
  }
  throw InputError("there is no such command. Give one of study_commands().");
}

const RegistryRow* find_command(std::string_view name) {
  for (const RegistryRow& row : registry()) {
    if (row.definition.name == name) return &row;
  }
  return nullptr;
}

std::vector<study::Section> sections() {
  std::vector<study::Section> all;
  for (const RegistryRow& row : registry()) {
    const study::Section& section = row.definition.driver.section;
    if (!section.key.empty()) all.push_back(section);
  }
  return all;
}

}  // namespace stiction::commands
