// "identify": the Prandtl model that fits a measured loop.
#pragma once

#include "host/commands/command.hpp"
#include "host/commands/shared/record_task.hpp"

namespace stiction::commands {

Definition define_identify();

Views identify_views();

// These throw InputError.
result::Result identify_file(RecordTask task, const LoopColumns& names);
result::Result identify_samples(RecordTask task, MeasuredLoop loop);

}  // namespace stiction::commands
