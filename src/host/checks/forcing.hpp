// Forcing that a grid does not see: a pulse between two of its points, or a record outside the run.
#pragma once

#include <optional>
#include <string>

#include "host/model/experiment.hpp"

namespace stiction::checks {

struct MissedPulse {
  std::string description;  // a clause that names the forcing and the time
  double step;              // that would resolve it
  bool is_only_mistimed = false;
};

// On any grid, at one sweep point.
std::optional<MissedPulse> find_missed_forcing(const model::Model& model, const model::Sweep& sweep,
                                               std::size_t point, const model::Grid& grid);

// Warns, and sets Variant::points_missing_forcing for each variant's finest grid. A command that
// chooses its own steps does not have them judged.
void check_forcing(model::Experiment& experiment, const Place& place, bool judges_step,
                   const Diagnostics& diagnostics);

}  // namespace stiction::checks
