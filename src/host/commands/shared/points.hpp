// Running every point of a sweep once, for the commands that do no more than that.
#pragma once

#include <functional>
#include <string>

#include "host/commands/command.hpp"

namespace stiction::commands {

// Calls `on_point` as Engine::run does, and warns of failed paths. `label` gives "a = 1, b = 2" for
// a point of the jobs, or "" if there is only one.
void run_points(const Task& task, const runtime::OnPoint& on_point,
                const std::function<std::string(std::size_t point)>& label);

// All the paths of one entry of the results. Of pooled records, the variant and point are the
// first's.
struct Ensemble {
  const study::Study& study;
  const model::Variant& variant;
  std::size_t point;
  const stats::PointSummary& summary;
};

using Summarise = std::unique_ptr<result::Entry> (*)(const Ensemble& ensemble);

// For jobs that are the study's variants. It pools records, and fills in each entry's counts of
// paths.
result::Entries run_entries(const Task& task, Summarise summarise);

}  // namespace stiction::commands
