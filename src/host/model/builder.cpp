#include "host/model/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "host/expr/evaluate.hpp"
#include "host/support/place.hpp"

namespace stiction::model {
namespace {

using expr::Op;

}  // namespace

Builder::Builder(Precision precision, std::string file, Diagnostics diagnostics)
    : precision_(precision), file_(std::move(file)), diagnostics_(std::move(diagnostics)) {}

void Builder::expect(Stage stage) const {
  constexpr std::array names{"Names",  "Equations",   "Initial", "Laws",
                             "Scheme", "Observation", "Finished"};
  if (stage_ == stage) return;
  throw std::logic_error(fmt::format("a call for the stage {} of a model came in the stage {}",
                                     names.at(static_cast<std::size_t>(stage)),
                                     names.at(static_cast<std::size_t>(stage_))));
}

void Builder::advance(Stage from) {
  expect(from);
  stage_ = static_cast<Stage>(static_cast<int>(from) + 1);
}

Expr Builder::add_record(std::string name, std::shared_ptr<const expr::Signal> signal) {
  expect(Stage::Names);
  model_.symbols.records.push_back(std::move(name));
  return model_.graph->record(std::move(signal));
}

Expr Builder::add_filter(Filter filter) {
  expect(Stage::Names);
  model_.dynamics.filters.push_back(std::move(filter));
  return model_.graph->leaf(Op::Filtered, static_cast<int>(model_.dynamics.filters.size()) - 1);
}

void Builder::begin_equations(ModelType type) {
  advance(Stage::Names);
  model_.dynamics.type = type;
}

std::size_t Builder::add_state(std::string name) {
  expect(Stage::Equations);
  model_.symbols.states.push_back(std::move(name));
  return model_.symbols.states.size() - 1;
}

void Builder::hide_last_states(std::size_t count) {
  expect(Stage::Equations);
  model_.symbols.hidden_states = count;
}

// An earlier mention of a noise is refused where it stands, after it has been looked up.
std::size_t Builder::add_noise(std::string name) {
  if (stage_ != Stage::Names) expect(Stage::Equations);
  model_.symbols.noises.push_back(std::move(name));
  return model_.symbols.noises.size() - 1;
}

Dynamics& Builder::dynamics() {
  expect(Stage::Equations);
  return model_.dynamics;
}

void Builder::end_equations() {
  advance(Stage::Equations);
  if (model_.dynamics.drift.size() != model_.symbols.states.size()) {
    throw std::logic_error("each variable needs a drift");
  }
}

void Builder::set_initial(Vector values) {
  advance(Stage::Initial);
  model_.dynamics.initial = std::move(values);
  for (Requirement& requirement : model_.requirements) {
    if (requirement.when == Requirement::When::AtStart)
      requirement.holds = model_.at_start(requirement.holds);
  }
}

std::vector<Law>& Builder::laws() {
  expect(Stage::Laws);
  return model_.dynamics.laws;
}

Vector& Builder::start() {
  expect(Stage::Laws);
  return model_.dynamics.initial;
}

std::size_t Builder::add_contact(Contact contact) {
  expect(Stage::Laws);
  model_.dynamics.contacts.push_back(std::move(contact));
  return model_.dynamics.contacts.size() - 1;
}

void Builder::add_friction(Friction friction) {
  expect(Stage::Laws);
  model_.dynamics.frictions.push_back(std::move(friction));
}

std::vector<Event>& Builder::events() {
  expect(Stage::Laws);
  return model_.dynamics.events;
}

void Builder::couple_friction_laws() {
  if (stage_ != Stage::Laws) expect(Stage::Scheme);
  Dynamics& dynamics = model_.dynamics;
  std::vector<Law> others;
  for (Law& law : dynamics.laws) {
    if (!law.friction || !dynamics.mechanics->are_velocities(law.on)) {
      others.push_back(std::move(law));
      continue;
    }
    dynamics.frictions.push_back({law.friction->slip, law.friction->sliding, law.friction->holding,
                                  std::nullopt, law.name, law.description, law.place});
  }
  dynamics.laws = std::move(others);
}

void Builder::add_contact_memory() {
  expect(Stage::Scheme);
  Dynamics& dynamics = model_.dynamics;
  std::ranges::stable_sort(dynamics.frictions, {},
                           [](const Friction& own) { return own.slip.size(); });
  const auto add = [&](const char* name, const Vector& starts) {
    const std::size_t first = model_.symbols.states.size();
    for (const Expr start : starts) {
      model_.symbols.states.push_back(
          fmt::format("{} {}", name, model_.symbols.states.size() - first + 1));
      ++model_.symbols.hidden_states;
      dynamics.drift.push_back(model_.constant(0));
      dynamics.initial.push_back(start);
    }
    return first;
  };
  const Vector by_contact(dynamics.contacts.size(), model_.constant(0));
  Vector by_row = by_contact;
  Vector stuck;
  for (const Friction& friction : dynamics.frictions) {
    by_row.resize(by_row.size() + friction.slip.size(), model_.constant(0));
    Expr holds = is_at_rest(friction, epsilon());
    if (friction.contact) {
      const Expr gap = dynamics.contacts[*friction.contact].gap;
      holds = both(holds, gap <= rounding() * size_of_terms(gap));
    }
    stuck.push_back(model_.at_start(holds));
  }
  dynamics.contact_memory = {add("force", by_row), add("streak", by_contact),
                             add("impacts", by_contact), add("stuck", stuck),
                             add("unconverged", {model_.constant(0)})};
}

void Builder::set_grid(const Grid& grid) {
  advance(Stage::Laws);
  model_.stepping.duration = run_time_value(grid.end() - grid.start());
  model_.stepping.late_step = run_time_value(0);
  farthest_time_ = std::max(std::abs(grid.start()), std::abs(grid.end()));
  if (farthest_time_leaf_) {
    model_.symbols.parameters[static_cast<std::size_t>(farthest_time_leaf_->index())].value =
        farthest_time_;
  }
  for (Filter& filter : model_.dynamics.filters) filter.next = with_fixed_steps(filter.next, grid);
}

Vector Builder::with_fixed_steps(const Vector& values, const Grid& grid) {
  expect(Stage::Scheme);
  if (grid.is_listed() || grid.is_cut()) return values;
  Vector& fixed_steps = model_.stepping.fixed_steps;
  if (fixed_steps.empty()) fixed_steps = {run_time_value(0), run_time_value(0)};
  const auto with = [&](Expr step) {
    return expr::substitute(values, [&](Expr node) {
      return node.op() == Op::StepSize ? std::optional(step) : std::nullopt;
    });
  };
  std::vector<Expr> fixed = with(fixed_steps[0]);
  if (grid.is_even()) return fixed;
  const std::vector<Expr> last = with(fixed_steps[1]);
  for (std::size_t i = 0; i < fixed.size(); ++i) {
    fixed[i] = choose(equal(model_.step_size(), fixed_steps[0]), fixed[i], last[i]);
  }
  return fixed;
}

void Builder::set_stepper(Stepper stepper) {
  advance(Stage::Scheme);
  model_.stepping.stepper = std::move(stepper);
}

std::size_t Builder::add_variates(Stepping::Variates& variates, std::size_t count) {
  if (stage_ != Stage::Scheme) expect(Stage::Observation);
  if (variates.count == 0)
    variates = {model_.symbols.noises.size() + model_.further_variates(), count};
  return variates.first;
}

std::size_t Builder::add_areas() {
  return add_variates(model_.stepping.areas, model_.symbols.noises.size());
}

std::size_t Builder::add_signs(std::size_t count) {
  return add_variates(model_.stepping.signs, count);
}

Expr Builder::add_hidden_draw(std::string stream, bool is_uniform) {
  expect(Stage::Observation);
  ++model_.symbols.hidden_draws;
  return add_draw(std::move(stream), is_uniform);
}

void Builder::set_bridge(Bridge bridge) {
  expect(Stage::Observation);
  model_.bridge = std::move(bridge);
}

Observation& Builder::observation() {
  expect(Stage::Observation);
  return model_.observation;
}

Expr Builder::pin_start_time(double time) {
  expect(Stage::Observation);
  const Expr pinned = run_time_value(time);
  model_.dynamics.initial = expr::substitute(model_.dynamics.initial, [&](Expr node) {
    return node.op() == Op::Time ? std::optional(pinned) : std::nullopt;
  });
  return pinned;
}

Model Builder::finish(const Grid& finest) {
  advance(Stage::Observation);
  model_.set_finest_grid(finest);
  return std::move(model_);
}

Expr Builder::add_parameter(Parameter parameter) {
  const auto index = static_cast<int>(model_.symbols.parameters.size());
  return model_.symbols.parameters.emplace_back(std::move(parameter)).is_swept
             ? model_.graph->swept_parameter(index)
             : model_.graph->leaf(Op::Parameter, index);
}

Expr Builder::add_scanned_parameter(double value) {
  model_.symbols.parameters.push_back({"", value});
  return model_.graph->swept_parameter(static_cast<int>(model_.symbols.parameters.size()) - 1);
}

Expr Builder::farthest_time() {
  if (!farthest_time_leaf_) farthest_time_leaf_ = run_time_value(farthest_time_);
  return *farthest_time_leaf_;
}

Expr Builder::add_draw(std::string stream, bool is_uniform) {
  const auto index = static_cast<int>(model_.symbols.draws.size());
  model_.symbols.draws.push_back(std::move(stream));
  return model_.graph->leaf(Op::Draw, 2 * index + (is_uniform ? 1 : 0));
}

void Builder::add_label(Expr value, const std::string& name) {
  model_.symbols.labels.emplace(value.id(), name);
}

Expr Builder::add_tracker(const Tracker& tracker) {
  model_.observation.trackers.push_back(tracker);
  return model_.graph->leaf(Op::Memory,
                            2 * (static_cast<int>(model_.observation.trackers.size()) - 1));
}

int Builder::window_at(double time) {
  std::vector<double>& windows = model_.observation.windows;
  const auto index =
      static_cast<int>(std::find(windows.begin(), windows.end(), time) - windows.begin());
  if (index == static_cast<int>(windows.size())) windows.push_back(time);
  return index;
}

Expr Builder::observe_reaction(std::size_t index) {
  model_.observation.observes_laws = true;
  return model_.arguments().reaction(index);
}

double Builder::fix(Expr expression) {
  if (expression.is_constant()) return expression.value();
  for (const int index : expr::leaves({&expression, 1}, Op::Parameter)) fixed_.insert(index);
  if (expression.op() == Op::Parameter) {
    return model_.symbols.parameters[static_cast<std::size_t>(expression.index())].value;
  }
  return expr::evaluate(expression, {.parameters = model_.parameter_values()});
}

std::set<std::string> Builder::structural_parameters() const {
  std::set<std::string> names;
  for (const int index : fixed_) {
    const Parameter& parameter = model_.symbols.parameters.at(static_cast<std::size_t>(index));
    if (parameter.is_swept) names.insert(parameter.name);
  }
  return names;
}

void Builder::require(Expr holds, Place place, std::string rule, Expr shown,
                      Requirement::When when) {
  if (holds.is(1)) return;
  model_.requirements.push_back({holds, std::move(place), std::move(rule), shown, when});
}

void Builder::recommend(Recommendation recommendation) {
  model_.recommendations.push_back(std::move(recommendation));
}

void Builder::warn_at_start(std::string code, Expr is_amiss, Place place, std::string rule,
                            Expr shown, std::vector<DriftRule> applies_to) {
  recommend(
      {std::move(code),
       {negation(is_amiss), std::move(place), std::move(rule), shown, Requirement::When::AtStart},
       std::move(applies_to)});
}

void Builder::warn(std::string code, const Subject& subject, const std::string& message) const {
  diagnostics_.add(
      {std::move(code), located({file_, subject.key}, message), std::nullopt, subject.observable});
}

}  // namespace stiction::model
