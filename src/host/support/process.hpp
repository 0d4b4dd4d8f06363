#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stiction {

struct Finished {
  bool succeeded;
  std::string output;  // standard output and standard error together
};

// Runs a program from PATH, and none of its words as a command. Gives nothing if it cannot be
// started.
std::optional<Finished> run_program(const std::vector<std::string>& command);

std::string host_name();

}  // namespace stiction
