// One call of Engine::run, as the leader and as the other ranks see it. A lone process is a leader.
//
// The work goes in rounds. A round ends when the work does, or when a checkpoint is due: then every
// worker pauses, the leader gathers and saves all, and the next round starts just as a resumed run
// would.
#pragma once

#include <chrono>

#include "host/runtime/engine.hpp"
#include "host/runtime/worker_pool.hpp"

namespace stiction::runtime {

// Does what is left of `work`, through its store.
void lead_rounds(const RunContext& context, const Control& control, const Work& work,
                 WorkStore& store);

// Gives what the leader sends at the end.
Work follow_rounds(const RunContext& context, const Control& control);

}  // namespace stiction::runtime
