// The commands that give a result.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "host/commands/command.hpp"

namespace stiction::commands {

struct RegistryRow {
  std::optional<Command> id;  // if it runs a study
  Definition definition;
};

std::span<const RegistryRow> registry();

const Definition& definition_of(Command command);

// Null if there is none.
const RegistryRow* find_command(std::string_view name);

// The keys under which commands have their settings.
std::vector<study::Section> sections();

}  // namespace stiction::commands
