// The audit: a run measures its own error. docs/audit.md has the method.
#pragma once

#include <span>

#include "host/commands/command.hpp"
#include "host/commands/run/audit/verdict.hpp"
#include "host/commands/shared/coupled_runs.hpp"
#include "host/commands/shared/points.hpp"

namespace stiction::commands {

// Figures of a command's own whose bias is to be measured too. Both functions or neither are given.
struct OwnMeasures {
  std::vector<Measure> (*of)(const model::Variant& variant) = nullptr;
  void (*store)(std::span<const Refinement> found, result::Entry& entry) = nullptr;
};

// As run_entries, for entries that derive from RunEntry. It then gives each observable its bias and
// verdict, and each sensitivity that needs one its finite difference. A shard leaves both to
// "merge".
result::Entries run_audited(const Task& task, Summarise summarise, const OwnMeasures& own = {});

std::vector<std::string> audit_kernels(const study::Study& study);

}  // namespace stiction::commands
