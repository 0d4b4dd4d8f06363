// "run": the statistics of observables over an ensemble. Commands that add to it start from these.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

Definition define_run();

std::vector<backend::Job> plan_run(const study::Study& study);
void require_run_table(const study::Study& study, Table table);

}  // namespace stiction::commands
