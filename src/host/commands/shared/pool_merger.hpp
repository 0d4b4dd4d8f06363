// Gathering the sweep points that make one entry of the results.
#pragma once

#include "host/model/sweep.hpp"
#include "host/runtime/work.hpp"

namespace stiction::commands {

// Passes each entry on once all its members have come, with the first one's job and point. It may
// be called on several threads at once.
runtime::OnPoint by_entry(const model::Sweep& sweep, runtime::OnPoint on_entry);

}  // namespace stiction::commands
