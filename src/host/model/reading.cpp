#include "host/model/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/model/geometry/consistency.hpp"
#include "host/model/increments.hpp"
#include "host/model/model_types.hpp"
#include "host/model/observables.hpp"
#include "host/model/pooling.hpp"
#include "host/model/requirements.hpp"
#include "host/model/schemes.hpp"
#include "host/model/sensitivities.hpp"
#include "host/model/slips.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::model {
namespace {

constexpr std::uint64_t default_paths = 10'000;

std::optional<SweptStep> swept_step(const Sweep& sweep, std::size_t point) {
  const Axis* axis = sweep.find("steps") != nullptr ? sweep.find("steps") : sweep.find("step");
  if (axis == nullptr) return std::nullopt;
  return SweptStep{axis->field, axis->key == "steps", axis->value(point)};
}

void require_swept_parameters(const Sweep& sweep, const Scope& scope) {
  for (const Axis& axis : sweep.axes()) {
    if (axis.kind != Axis::Kind::Parameter || scope.is_parameter(axis.key)) continue;
    std::vector<std::string> known = scope.parameter_names();
    known.insert(known.end(), {"steps", "step", "scheme"});
    axis.field.fail(fmt::format("{} is not a parameter of the model. {}", quote(axis.key),
                                suggestion(axis.key, known)));
  }
}

// A step that is a tiny part of its variable loses most of its digits, or all, when it is added.
void warn_of_lost_steps(Model& model, const Field& precision, double step) {
  std::vector<Expr> moves;
  for (const Expr drift : model.equations.drift) moves.push_back(step * call(expr::Op::Abs, drift));
  for (const auto& column : model.equations.noise) {
    for (const auto& [state, value] : column) {
      moves[state] = moves[state] + std::sqrt(step) * call(expr::Op::Abs, value);
    }
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const Expr is_lost =
        both(moves[i] > 0.0, moves[i] < 0x1p-17 * call(expr::Op::Abs, model.state(i)));
    warn_at_start(
        model, is_lost, precision.place(),
        fmt::format("a step changes {} by so little that single precision loses much of it. Use "
                    "\"double\", or measure the variable from its start.",
                    quote(model.states[i])),
        moves[i]);
  }
}

// The scheme, and all that is observed.
void read_outcomes(const Draft& draft, const Reading& reading, std::size_t point) {
  const Study& study = draft.study;
  Scope& scope = draft.scope;
  Tracking& tracking = draft.tracking;
  Variant& variant = draft.variant;
  const Field& root = study.source;
  const Grid& grid = variant.timing.grid;
  Model& model = variant.model;
  const Axis* schemes = study.sweep.find("scheme");
  model.stepper = read_scheme(
      scope, schemes != nullptr ? schemes->choices[schemes->position(point)] : root.find("scheme"),
      root);
  if (reading.observes_state_by_default || root.find("observe")) {
    read_observables(scope, tracking, variant.timing, root);
  }
  if (reading.add_observables != nullptr) reading.add_observables(draft);
  if (!reading.chooses_steps && !model.constraints.empty()) {
    model.observables.push_back(
        {.name = "fallbacks", .value = tracking.fallbacks(), .is_internal = true});
  }
  if (reading.couple_grids != nullptr) reading.couple_grids(draft);
  // Checking the unused names, below, uses them.
  for (const Axis& axis : study.sweep.axes()) {
    if (axis.kind == Axis::Kind::Parameter && !scope.is_used(axis.key)) {
      variant.idle_keys.insert(axis.key);
    }
  }
  // "converge" and "estimate" show what the step does.
  if (model.type == "sde" && !variant.convergence) {
    warn_of_coarse_step_at_start(model, root.at("time"));
  }
  if (model.type == "sde" || model.type == "mechanical") {
    warn_of_friction_in_drift(scope, grid, study.sweep);
  }
  scope.check_unused_names();
  read_sensitivities(scope, grid, study.sweep, root);
  if (study.increments == Increments::Matched) warn_of_matched_shape(scope, root.at("increments"));
}

// What it costs to build and to keep, as a number of operations. A number in a list costs about a
// tenth of one.
std::size_t size_of(const Variant& variant, const Scope& scope) {
  const Grid& grid = variant.timing.grid;
  std::size_t numbers = grid.is_listed() ? static_cast<std::size_t>(grid.steps()) : 0;
  for (const Observable& observable : variant.model.observables) {
    numbers += observable.histogram_edges.size() + observable.quantiles.size();
  }
  return std::max({variant.model.graph->size(), scope.work() / 4, numbers / 10});
}

// Adds to `shaping` the swept parameters on which the variant's shape turns out to depend.
Variant build_variant(Study& study, const Reading& reading, const Surroundings& surroundings,
                      std::size_t point, std::set<std::string>& shaping, std::size_t& size) {
  const Field& root = study.source;
  std::map<std::string, double> swept;
  for (const Axis& axis : study.sweep.axes()) {
    if (axis.kind == Axis::Kind::Parameter) swept.emplace(axis.key, axis.value(point));
    if (axis.kind == Axis::Kind::Record) {
      swept[axis.key] = static_cast<double>(axis.position(point));
    }
  }

  Variant variant;
  Model& model = variant.model;
  Scope scope(model, std::move(swept), study.precision, surroundings);
  (reading.declare_own_model != nullptr ? reading.declare_own_model : read_model)(scope,
                                                                                  root.at("model"));
  require_swept_parameters(study.sweep, scope);
  variant.timing =
      read_timing(scope, root.at("time"), swept_step(study.sweep, point), study.sweep.entries());
  if (!reading.has_series) variant.timing.outputs.intervals = 0;
  const Grid& grid = variant.timing.grid;
  model.duration = model.run_time_value(grid.end() - grid.start());
  model.late_step = model.run_time_value(0);
  for (Filter& filter : model.filters) filter.next = model.with_fixed_steps(filter.next, grid);

  Tracking tracking(scope, grid, root.find("stop").has_value(), reading.chooses_steps);
  const Draft draft{study, scope, tracking, variant};
  if (reading.finish_own_model != nullptr) {
    reading.finish_own_model(draft);
  } else {
    read_outcomes(draft, reading, point);
  }
  model.set_finest_grid(variant.convergence ? variant.convergence->grids(grid).back() : grid);
  if (study.precision == Precision::Single) {
    warn_of_lost_steps(model, root.at("precision"), grid.largest_step());
  }

  size = size_of(variant, scope);
  shaping.insert(scope.shaping_parameters().begin(), scope.shaping_parameters().end());
  for (const std::string& warning : scope.warnings()) {
    study.diagnostics.warn("model", root.place() + ": " + warning);
  }
  return variant;
}

// Fails, to be tried again, if a variant shows that more parameters shape the model than was known.
bool group_points(Study& study, const Reading& reading, const Surroundings& surroundings,
                  std::set<std::string>& shaping) {
  const std::size_t known = shaping.size();
  std::vector<const Axis*> axes;
  for (const Axis& axis : study.sweep.axes()) {
    if (axis.kind != Axis::Kind::Parameter || shaping.contains(axis.key)) axes.push_back(&axis);
  }
  std::size_t combinations = 1;
  for (const Axis* axis : axes) combinations *= axis->size();
  if (combinations > limits::variants) {
    study.source.find("sweep")
        .value_or(study.source)
        .fail(fmt::format(
            "{} sweep points differ in their grid, scheme or shape, and the limit is {}. "
            "Sweep fewer of those values.",
            combinations, limits::variants));
  }
  study.variants.clear();
  for (std::size_t point = 0; point < study.sweep.size(); ++point) {
    std::size_t index = 0;
    for (const Axis* axis : axes) index = index * axis->size() + axis->position(point);
    if (index == study.variants.size()) {
      std::size_t size = 0;
      try {
        study.variants.push_back(build_variant(study, reading, surroundings, point, shaping, size));
      } catch (const InputError& error) {
        if (point == 0) throw;
        throw InputError(error.place(), error.cause() + study.where(point));
      }
      if (shaping.size() > known) return false;
      if (combinations * size > limits::variant_nodes) {
        study.source.find("sweep")
            .value_or(study.source)
            .fail(fmt::format(
                "{} sweep points differ in their grid, scheme or shape, which for a model of this "
                "size "
                "is past the limit of {} operations in all. Sweep fewer of those values.",
                combinations, limits::variant_nodes));
      }
    }
    study.variants[index].points.push_back(point);
  }
  return true;
}

void warn_of_idle_sweep(Study& study) {
  for (const Axis& axis : study.sweep.axes()) {
    const auto ignores_it = [&](const Variant& variant) {
      return variant.idle_keys.contains(axis.key);
    };
    if (!std::all_of(study.variants.begin(), study.variants.end(), ignores_it)) continue;
    study.diagnostics.warn(
        "idle-sweep",
        fmt::format("{}: nothing here uses {}, so all its points are the same. Put it in "
                    "the model, or sweep another.",
                    axis.field.place(), quote(axis.key)));
  }
}

void check_variants(Study& study, const Reading& reading) {
  if (!study.independent_noise) warn_of_idle_sweep(study);
  std::set<std::string> warned;
  for (const Variant& variant : study.variants) {
    const bool warns_of_step = !reading.chooses_steps;
    for (const std::string& warning : check_requirements(study, variant, warns_of_step, warned)) {
      study.diagnostics.warn("model", warning);
    }
    for (const Stepper* stepper :
         {&variant.model.stepper, variant.convergence ? &variant.convergence->finest : nullptr}) {
      if (const auto warning =
              stepper != nullptr ? check_consistency(study, variant, *stepper) : std::nullopt) {
        study.diagnostics.warn("wrong-limit", *warning);
      }
    }
    const Grid grid = variant.convergence ? variant.convergence->grids(variant.timing.grid).back()
                                          : variant.timing.grid;
    const double farthest =
        std::max({std::abs(grid.start()), std::abs(grid.end()), grid.end() - grid.start()});
    if (study.precision == Precision::Single &&
        farthest / grid.largest_step() > most_steps_in_single) {
      study.diagnostics.warn(
          "single-precision",
          fmt::format(
              "{}: the times reach more than {} steps from 0, and so far rounding in single "
              "precision can add up to a visible error. Check against \"precision\": \"double\".",
              study.source.place(), most_steps_in_single));
    }
  }
}

}  // namespace

std::vector<std::string> study_keys(std::span<const Section> sections) {
  std::vector<std::string> keys{"model",      "time",   "paths",        "seed", "precision",
                                "increments", "scheme", "observe",      "stop", "sweep",
                                "noise",      "pool",   "sensitivities"};
  for (const Section& section : sections) keys.push_back(section.key);
  keys.emplace_back("$schema");
  return keys;
}

Study read_study(const Field& root, const Reading& reading, std::span<const Section> sections,
                 const RecordLoader& load_record) try {
  for (const char* key :
       {"parameters", "define", "equations", "initial", "laws", "constraints", "inputs"}) {
    if (const auto stray = root.find(key)) {
      stray->fail(
          fmt::format(R"(unknown key "{0}". It belongs inside "model", as model.{0}.)", key));
    }
  }
  root.allow_only(study_keys(sections));
  for (const Section& section : sections) {
    if (const auto settings = root.find(section.key)) settings->allow_only(section.settings);
  }
  Study study{root, Sweep(root)};
  if (reading.check_settings != nullptr) reading.check_settings(study);
  if (const auto seed = root.find("seed")) {
    study.seed = seed->count(0, std::numeric_limits<std::uint64_t>::max());
  }
  if (const auto precision = root.find("precision")) {
    study.precision = static_cast<Precision>(precision->choice({"double", "single"}));
  }
  study.increments = read_increments(root, reading.why_not_matched);
  if (const auto noise = root.find("noise")) {
    study.independent_noise = noise->choice({"shared", "independent"}) == 1;
  }
  std::map<std::string, InputFile> files;
  const auto load_and_note = [&](const std::string& file, const std::string& column) {
    LoadedRecord record = load_record(file, column);
    files[file] = {file, record.path, record.hash};
    return record;
  };
  const auto sensitivities = root.find("sensitivities");
  if (sensitivities && reading.sensitivities == Reading::Sensitivities::WarnedOf) {
    study.diagnostics.warn("unused-setting",
                           sensitivities->place() + ": only \"run\" gives sensitivities.");
  }
  const Surroundings surroundings{
      load_and_note,
      reading.sensitivities == Reading::Sensitivities::Given ? sensitivities : std::nullopt};
  std::set<std::string> shaping;
  while (!group_points(study, reading, surroundings, shaping)) {
  }
  for (const auto& file : files) study.input_files.push_back(file.second);
  match_pooled_variants(study, reading.pools_need_one_grid);
  const bool is_random =
      std::any_of(study.variants.begin(), study.variants.end(),
                  [](const Variant& variant) { return variant.model.is_random(); });
  const auto paths = root.find("paths");
  study.paths = paths ? paths->count(1, limits::paths) : is_random ? default_paths : 1;
  check_variants(study, reading);
  return study;
} catch (const expr::GraphTooLarge&) {
  refuse_large_graph(root);
}

}  // namespace stiction::model
