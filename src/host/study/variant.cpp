#include "host/study/variant.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/checks/condition_at_gap.hpp"
#include "host/checks/gaps.hpp"
#include "host/checks/inertial_wall.hpp"
#include "host/checks/lint.hpp"
#include "host/checks/matched_increments.hpp"
#include "host/checks/noise_jump.hpp"
#include "host/checks/precision.hpp"
#include "host/schemes/bridge/bridge.hpp"
#include "host/study/derive.hpp"
#include "host/study/inputs.hpp"
#include "host/study/observables.hpp"
#include "host/study/path_functions.hpp"
#include "host/study/pulse.hpp"
#include "host/study/scheme.hpp"
#include "host/study/timing.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

std::optional<SweptStep> swept_step(const Study& study, std::size_t point) {
  for (const std::string key : {"steps", "step"}) {
    if (const Axis* axis = study.sweep.find(key)) {
      return SweptStep{study.source.at("sweep").at(key), key == "steps", axis->value(point)};
    }
  }
  return std::nullopt;
}

std::optional<Field> scheme_at(const Study& study, std::size_t point) {
  const Axis* axis = study.sweep.find("scheme");
  if (axis == nullptr) return study.source.find("scheme");
  return study.source.at("sweep").at("scheme").item(axis->position(point));
}

void require_swept_parameters(const Sweep& sweep, const NameTable& table) {
  for (const Axis& axis : sweep.axes()) {
    if (axis.kind != Axis::Kind::Parameter || table.is_parameter(axis.key)) continue;
    std::vector<std::string> known = table.parameter_names();
    known.insert(known.end(), {"steps", "step", "scheme"});
    throw InputError(axis.place, fmt::format("{} is not a parameter of the model. {}",
                                             quote(axis.key), suggestion(axis.key, known)));
  }
}

void read_observation(const Draft& draft, const Reading& reading) {
  const Field& root = draft.study.source;
  const bool couples_grids = reading.couple_grids != nullptr;
  if (reading.has_target) {
    declare_observables(draft);
  } else if (reading.observes_state_by_default || root.find("observe")) {
    read_observables(draft, couples_grids);
  }
  if (const auto derive = root.find("derive"); derive && (couples_grids || reading.has_target)) {
    draft.builder.warn("unused-setting", {derive->path()},
                       R"(only "run" and "temperature" give derived figures.)");
  } else if (derive) {
    read_derived(draft.scope, *derive);
  }
  if (reading.add_observables != nullptr) reading.add_observables(draft);
  if (!reading.chooses_steps && !reading.has_target && draft.builder.model().counts_fallbacks()) {
    draft.builder.observation().observables.push_back(
        {.name = "fallbacks", .value = draft.tracking.fallbacks(), .is_internal = true});
  }
  if (couples_grids) reading.couple_grids(draft);
}

std::set<std::string> idle_keys(const Sweep& sweep, const NameTable& table) {
  std::set<std::string> keys;
  for (const Axis& axis : sweep.axes()) {
    if (axis.kind == Axis::Kind::Parameter && !table.is_used(axis.key)) keys.insert(axis.key);
  }
  return keys;
}

void check_dynamics(const Draft& draft) {
  checks::refuse_jumping_gaps(draft.builder.model(), draft.timing.grid, draft.study.sweep);
  checks::warn_of_condition_at_gap(draft.builder, draft.timing.grid.start());
  const ModelType type = draft.builder.model().dynamics.type;
  if (type == ModelType::Sde || type == ModelType::Mechanical) {
    checks::warn_of_friction_in_drift(draft.builder, draft.timing.grid, draft.study.sweep);
  }
  if (type == ModelType::Sde) {
    checks::warn_of_stratonovich_jump(draft.builder, draft.timing.grid, draft.study.sweep);
    checks::warn_of_wall_on_position(draft.builder);
  }
}

// A number in a list costs about a tenth of an operation.
std::size_t size_of(const Variant& variant, const NameTable& table) {
  const Grid& grid = variant.timing.grid;
  std::size_t numbers = grid.is_listed() ? static_cast<std::size_t>(grid.steps()) : 0;
  for (const Observable& observable : variant.model.observation.observables) {
    numbers += observable.histogram_edges.size() + observable.quantiles.size();
  }
  numbers += variant.model.observation.curve_cells();
  return std::max({variant.model.graph->size(), table.work() / 4, numbers / 10});
}

// The grid also has the times in `cuts`. If the bridge needs more, it adds them and gives nothing.
std::optional<BuiltVariant> build_on_grid(const Study& study, const Reading& reading,
                                          RecordStore& records, std::size_t point,
                                          std::set<double>& cuts) {
  const Field& root = study.source;
  const Diagnostics warnings({}, most_diagnostics);
  Builder builder(study.precision, root.place().file, warnings);
  Scope scope(builder, &records);
  RandomDraws draws(scope);
  add_pulse(scope, root.place());
  const bool differentiates = reading.sensitivities == Reading::Sensitivities::Given;
  Perturbations perturbations(scope, differentiates ? root.find("sensitivities") : std::nullopt);
  ModelReader reader{scope, draws, perturbations, records, study.sweep, point};

  Reading::Finish finish_own_model;
  if (reading.read_own_model != nullptr) {
    finish_own_model = reading.read_own_model(reader, study);
  } else if (has_only_inputs(root)) {
    root.at("model").fail(
        R"(this model has inputs but no dynamics. For an input's response spectrum, use the )"
        R"(command "spectrum". Otherwise add "equations", or the keys of the model's "type".)");
  } else {
    read_model(reader, root.at("model"));
  }
  require_swept_parameters(study.sweep, scope.table());

  Variant variant;
  variant.timing =
      read_timing(scope, root.at("time"), swept_step(study, point), study.sweep.entries(), cuts);
  if (!reading.has_series) variant.timing.outputs.intervals = 0;
  const Grid& grid = variant.timing.grid;
  builder.set_grid(grid);

  Tracking tracking(builder, grid, root.find("stop") || reading.has_target, reading.chooses_steps);
  add_path_functions(scope, tracking);
  const Draft draft{
      study, variant.timing, scope, builder, tracking, variant.convergence, variant.command_data};
  if (finish_own_model) {
    finish_own_model(draft);
  } else {
    builder.set_stepper(read_scheme(scope, scheme_at(study, point), root));
    read_observation(draft, reading);
    if (study.has_bridge && cuts.empty() && !tracking.times_off_grid().empty()) {
      cuts = tracking.times_off_grid();
      return std::nullopt;
    }
    // Checking the unused names, below, uses them.
    variant.idle_keys = idle_keys(study.sweep, scope.table());
    check_dynamics(draft);
    scope.table().check_unused_names();
    perturbations.add_sensitivities(grid, study.sweep);
    if (study.has_bridge) schemes::add_bridge(builder, root.at("bridge").place());
    if (study.increments == Increments::Matched)
      checks::warn_of_matched_shape(builder, root.at("increments").place());
  }
  if (study.precision == Precision::Single) {
    checks::warn_of_lost_steps(builder, root.at("precision").place(), grid.largest_step());
    checks::warn_of_lost_squares(builder, root.at("precision").place(), grid.largest_step());
  }

  std::set<std::string> structural = builder.structural_parameters();
  variant.model = builder.finish(variant.finest_grid());
  const std::size_t size = size_of(variant, scope.table());
  return BuiltVariant{std::move(variant), warnings.all(), std::move(structural), size};
}

}  // namespace

BuiltVariant build_variant(const Study& study, const Reading& reading, RecordStore& records,
                           std::size_t point) {
  for (std::set<double> cuts;;) {
    if (auto built = build_on_grid(study, reading, records, point, cuts)) return std::move(*built);
  }
}

}  // namespace stiction::study
