#include "host/checks/variants.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/checks/precision.hpp"
#include "host/checks/requirements.hpp"
#include "host/checks/wrong_limit.hpp"
#include "host/support/place.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {

using namespace model;

namespace {

void warn_of_idle_sweep(const Experiment& experiment, const Diagnostics& diagnostics) {
  for (const Axis& axis : experiment.sweep.axes()) {
    const auto ignores_it = [&](const Variant& variant) {
      // An unused key may label the points of those that it is zipped with.
      return std::ranges::all_of(experiment.sweep.axes(), [&](const Axis& other) {
        return other.dimension() != axis.dimension() || variant.idle_keys.contains(other.key);
      });
    };
    if (!std::all_of(experiment.variants.begin(), experiment.variants.end(), ignores_it)) continue;
    diagnostics.warn(
        "idle-sweep",
        located(axis.place,
                fmt::format("nothing here uses {}, so all its points are the same. Put it in "
                            "the model, or sweep another.",
                            quote(axis.key))));
  }
}

}  // namespace

void check_variants(const Experiment& experiment, const Place& place, bool judges_step,
                    const Diagnostics& diagnostics) {
  const auto add = [&](const std::optional<Diagnostic>& found) {
    if (found) diagnostics.add(*found);
  };
  if (!experiment.independent_noise) warn_of_idle_sweep(experiment, diagnostics);
  RecommendationCheck check_recommendations(experiment, judges_step);
  for (const Variant& variant : experiment.variants) {
    check_requirements(experiment, variant);
    diagnostics.add_all(check_recommendations(variant));
    add(find_wrong_limit(experiment, variant, variant.model.stepping.stepper, place));
    if (variant.convergence)
      add(find_wrong_limit(experiment, variant, variant.convergence->finest, place));
    if (experiment.precision == Precision::Single)
      add(find_distant_times(variant.finest_grid(), place));
  }
}

}  // namespace stiction::checks
