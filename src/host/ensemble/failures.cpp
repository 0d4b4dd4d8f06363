#include "host/ensemble/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/ensemble/plan.hpp"
#include "host/model/requirements.hpp"
#include "host/support/text.hpp"

namespace stiction::ensemble {
namespace {

using When = model::Requirement::When;

// The places of the conditions that the kernel checks then, any of which may be the cause.
std::string guarded_places(const model::Model& model, When when) {
  std::vector<std::string> places;
  for (const model::Requirement& requirement : model.requirements) {
    const std::string key = requirement.place.substr(requirement.place.rfind(": ") + 2);
    if (requirement.when == when && model::needs_guard(requirement) &&
        std::count(places.begin(), places.end(), key) == 0) {
      places.push_back(key);
    }
  }
  return places.empty() ? "" : ", or gave an impossible value to " + listed(places, "or") + ",";
}

std::string unsound_observable(backend::BatchRunner& runner, const model::Variant& variant,
                               const backend::Job& job) {
  if (!job.schedule.outputs) return "an observable";
  const std::vector<double> samples = runner.samples();
  const std::vector<model::Observable>& observables = variant.model.observables;
  for (std::size_t i = 0; i < observables.size(); ++i) {
    const double value = samples[run_layout(variant).at_end(i) * runner.stride()];
    if (std::isnan(value) || (std::isinf(value) && !observables[i].is_missing)) {
      return "the observable " + quote(observables[i].name);
    }
  }
  return "an observable";
}

}  // namespace

std::string explain_failure(const Engine& engine, const model::Variant& variant,
                            const backend::Job& job, std::size_t point, std::uint64_t path) {
  const auto index = static_cast<std::size_t>(
      std::lower_bound(job.points.begin(), job.points.end(), point) - job.points.begin());
  backend::BatchRunner runner = engine.runner();
  const std::optional<std::int64_t> step =
      runner.find_failure({&job, index, 1, path, 1}, engine.interruption());
  const model::Grid& grid = job.schedule.grids.back();
  if (!step) {
    return fmt::format(
        "On path {}, {} is not finite at the end, t = {:.10g}. Check its roots, logarithms and "
        "divisors.",
        path, unsound_observable(runner, variant, job), grid.end());
  }
  if (*step == 0) {
    return fmt::format(
        "Path {} had no finite start{} at t = {:.10g}. Check the ranges of the random values, and "
        "that the walls leave room.",
        path, guarded_places(variant.model, When::AtStart), grid.start());
  }
  return fmt::format(
      "Path {} turned non-finite or defeated a solver{} {} t = {:.10g}. Try smaller steps, or a "
      "box that keeps the state where the equations hold.",
      path, guarded_places(variant.model, When::EveryStep),
      job.schedule.grids.size() > 1 ? "by" : "at", grid.time(*step));
}

}  // namespace stiction::ensemble
