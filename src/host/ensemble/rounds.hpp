// One call of Engine::run, as the leader and as the other ranks see it. A lone process is a leader.
//
// The work goes in rounds. A round ends when the work does, or when a checkpoint is due: then every
// worker pauses, the leader gathers and saves all, and the next round starts just as a resumed run
// would.
#pragma once

#include <chrono>

#include "host/ensemble/crew.hpp"
#include "host/ensemble/engine.hpp"

namespace stiction::ensemble {

// Does what is left of `work`, through its ledger.
void lead_rounds(const Workshop& workshop, const Control& control, const Work& work,
                 Ledger& ledger);

// Gives what the leader sends at the end.
Work follow_rounds(const Workshop& workshop, const Control& control);

}  // namespace stiction::ensemble
