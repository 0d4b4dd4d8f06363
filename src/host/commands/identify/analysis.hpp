// From a fitted loop to its entry, and to warnings about it.
#pragma once

#include <memory>

#include "host/commands/identify/entry.hpp"
#include "host/identify/identification.hpp"
#include "host/support/diagnostics.hpp"

namespace stiction::commands {

std::unique_ptr<IdentifyEntry> analyse_fit(const identification::Identified& found,
                                           std::size_t samples, bool has_damping);

void warn_of_fit(const identification::Identified& found, const Diagnostics& diagnostics);

}  // namespace stiction::commands
