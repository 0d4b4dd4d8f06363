#include "host/commands/shared/study_as_run.hpp"

#include <algorithm>

namespace stiction::commands {
namespace {

using model::Variant;
using result::Json;

template <class Property>
bool is_common(const study::Study& study, const Property& property) {
  return std::all_of(study.variants.begin(), study.variants.end(), [&](const Variant& other) {
    return property(other) == property(study.variants[0]);
  });
}

void fill_dynamics(const study::Study& study, const study::Reading& reading, Json& filled) {
  const Variant& first = study.variants[0];
  fill_in(filled["model"], "type", name_of(first.model.dynamics.type));
  if (first.model.dynamics.type == model::ModelType::Sde)
    fill_in(filled["model"], "calculus", "ito");
  if (!filled["time"].contains("grid")) fill_in(filled["time"], "start", 0);
  if (reading.has_series &&
      is_common(study, [](const Variant& variant) { return variant.timing.outputs.intervals; })) {
    fill_in(filled["time"], "outputs", first.timing.outputs.intervals);
  }
  filled["paths"] = study.paths;
  filled["seed"] = study.seed;
  fill_in(filled, "precision", "double");
  fill_in(filled, "increments", "gaussian");
  if (study.replicates > 0) fill_in(filled, "replicates", study.replicates);
  if (study.sweep.find("scheme") == nullptr)
    fill_in(filled, "scheme", first.model.stepping.stepper.name);
  if (!study.sweep.axes().empty()) fill_in(filled, "noise", "shared");
  if (!filled.contains("observe") && reading.observes_state_by_default &&
      is_common(study, [](const Variant& variant) { return variant.model.symbols.states; })) {
    for (std::size_t i = 0; i < first.model.shown_states(); ++i) {
      filled["observe"][first.model.symbols.states[i]] = first.model.symbols.states[i];
    }
  }
}

}  // namespace

void fill_in(Json& object, const char* key, Json value) {
  if (!object.contains(key)) object[key] = std::move(value);
}

Json study_as_run(const study::Study& study, const Driver& driver) {
  Json filled = study.source.json();
  if (driver.reading.read_own_model == nullptr) {
    fill_dynamics(study, driver.reading, filled);
  } else {
    filled.update({{"paths", study.paths}, {"seed", study.seed}});
  }
  if (driver.fill_defaults != nullptr) driver.fill_defaults(study, filled);
  return filled;
}

}  // namespace stiction::commands
