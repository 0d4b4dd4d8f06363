#include "host/commands/shared/failures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/commands/shared/jobs.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using When = model::Requirement::When;

// The places of the conditions that the kernel checks then, any of which may be the cause.
std::string guarded_places(const model::Model& model, When when) {
  std::vector<std::string> places;
  for (const model::Requirement& requirement : model.requirements) {
    const std::string& key = requirement.place.key;
    if (requirement.when == when && requirement.needs_guard() &&
        std::count(places.begin(), places.end(), key) == 0) {
      places.push_back(key);
    }
  }
  if (places.empty()) return "";
  return fmt::format(
      " It may also have given an impossible value to {}: keep that in range, as with max(0, ...).",
      listed(places, "or"));
}

std::string event_causes(const model::Model& model) {
  const std::vector<model::Event>& events = model.dynamics.events;
  std::vector<std::string> causes;
  const auto add = [&](const std::string& cause) {
    if (causes.size() < 6 && std::ranges::count(causes, cause) == 0) causes.push_back(cause);
  };
  for (const model::Event& event : events) {
    if (event.trigger == model::Event::Trigger::Rate &&
        !event.cause.depends_only_on(expr::on::point))
      add(fmt::format("{}.rate was negative or not finite", event.place.key));
  }
  for (const model::Event& event : events) {
    if (event.trigger == model::Event::Trigger::Every || !event.is_timed_by_state()) continue;
    add(event.trigger == model::Event::Trigger::Rate
            ? fmt::format("events fired endlessly, {} times in a step", kernel::most_firings)
            : fmt::format("events fired endlessly, {} times at once",
                          kernel::most_firings_at_once));
  }
  if (!events.empty()) add(R"(a value in "set" was not finite)");
  return fmt::format("{}", fmt::join(causes, "; or "));
}

// Of a path that reached the end with a finite state.
std::string late_cause(backend::BatchRunner& runner, const model::Variant& variant,
                       const backend::Job& job) {
  constexpr std::string_view not_finite =
      "is not finite. Check its roots, logarithms and divisors, or try smaller steps.";
  if (!job.schedule.outputs) return fmt::format("an observable {}", not_finite);
  const std::vector<double> samples = runner.samples();
  const std::vector<model::Observable>& observables = variant.model.observation.observables;
  for (std::size_t i = 0; i < observables.size(); ++i) {
    const double value = samples[run_layout(variant).at_end(i) * runner.stride()];
    if (std::isnan(value) || (std::isinf(value) && !observables[i].is_missing)) {
      return fmt::format("the observable {} {}", quote(observables[i].name), not_finite);
    }
  }
  std::size_t cell = 0;
  for (const model::Curve& curve : variant.model.observation.curves) {
    for (const std::size_t end = cell + curve.cells(); cell < end; ++cell) {
      if (!std::isfinite(samples[RunLayout::curve_cell(cell) * runner.stride()]))
        return fmt::format("the observable {} {}", quote(curve.name), not_finite);
    }
  }
  return fmt::format(
      "the step is unstable: it is too large for {} on these forces. Take smaller steps.",
      variant.model.stepping.stepper.name);
}

}  // namespace

// The nearest point is another scheme, with a limit of its own.
double tolerated_fallbacks(const model::Model& model) {
  return model.dynamics.constraints.empty() ? 0 : 1e-3;
}

std::string_view fallback_advice(const model::Model& model) {
  return model.dynamics.constraints.empty()
             ? "went on with contact forces that had not converged, which may bias the result. "
               "Check for redundant contacts, and for very unequal masses in touch."
             : "found no root along the normal, and went to the nearest point, which may bias the "
               "result. Take smaller steps.";
}

std::string explain_failure(const runtime::Engine& engine, const model::Variant& variant,
                            const backend::Job& job, std::size_t point, std::uint64_t path) {
  const auto index = static_cast<std::size_t>(
      std::lower_bound(job.points.begin(), job.points.end(), point) - job.points.begin());
  backend::BatchRunner runner = engine.runner();
  const std::optional<std::int64_t> step =
      runner.find_failure({&job, index, 1, path, 1}, engine.interruption());
  const model::Grid& grid = job.schedule.grids.back();
  if (!step) {
    return fmt::format("On path {}, at the end, t = {:.10g}, {}", path, grid.end(),
                       late_cause(runner, variant, job));
  }
  if (*step == 0) {
    return fmt::format(
        "Path {} had no finite start within its walls, at t = {:.10g}. Check the ranges of the "
        "random values.{}",
        path, grid.start(), guarded_places(variant.model, When::AtStart));
  }
  if (const std::string causes = event_causes(variant.model); !causes.empty()) {
    return fmt::format(
        "Path {} failed by t = {:.10g}: {}. Otherwise the equations turned non-finite. Check "
        "the events there, or try smaller steps.{}",
        path, grid.time(*step), causes, guarded_places(variant.model, When::EveryStep));
  }
  if (variant.model.stepping.stepper.name == "newmark") {
    return fmt::format(
        "Path {} turned non-finite by t = {:.10g}, or newmark's iteration did not converge. If the "
        "structure collapses, end the path with \"stop\". Otherwise try smaller steps, double "
        "precision, softer springs, or for forces that jump the scheme \"moreau\".{}",
        path, grid.time(*step), guarded_places(variant.model, When::EveryStep));
  }
  return fmt::format(
      "Path {} turned non-finite or defeated a solver {} t = {:.10g}. Try smaller steps. If a "
      "variable can step below 0 under a root, write sqrt(max(x, 0)).{}",
      path, job.schedule.grids.size() > 1 ? "by" : "at", grid.time(*step),
      guarded_places(variant.model, When::EveryStep));
}

}  // namespace stiction::commands
