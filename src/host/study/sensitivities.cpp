#include "host/study/sensitivities.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/checks/differentiability.hpp"
#include "host/expr/signal.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;

constexpr std::string_view use_a_sweep =
    "Sweep the value instead, and take finite differences. They are precise, because sweep points "
    "share their noise (common random numbers).";

// The grid's points follow the start, less and less, up to the first time at which something is
// observed. Without noise the first step alone changes, so that nothing moves across a jump in
// time. With noise that would put all the change into one increment, and swell the variance.
Sensitivity to_start(Builder& builder, const Grid& grid, const Field& place) {
  const Model& model = builder.model();
  if (!model.dynamics.filters.empty()) {
    place.fail(
        fmt::format("a filtered input is drawn from its stationary distribution at the start, so "
                    "it has no derivative with respect to the start time. {}",
                    use_a_sweep));
  }
  std::int64_t fixed_point = model.has_noise() ? grid.steps() : 1;
  for (const double window : model.observation.windows) {
    fixed_point = std::clamp<std::int64_t>(grid.first_at_or_after(window), 1, fixed_point);
  }
  // A record jumps from 0 and to 0 at its ends.
  for (const auto& signal : model.graph->signals()) {
    for (const double edge : {signal->begin(), signal->end()}) {
      if (edge > grid.start()) {
        fixed_point = std::clamp<std::int64_t>(grid.first_at_or_after(edge) - 1, 1, fixed_point);
      }
    }
  }
  const Expr start = builder.pin_start_time(grid.start());
  const Expr time = model.graph->leaf(Op::Time);
  const Expr fixed = builder.run_time_value(grid.time(fixed_point));
  const auto while_moving = [&](Expr length) {
    return choose(time < fixed, length / (fixed - start), model.constant(0));
  };
  return {"start",
          {time, model.step_size()},
          {while_moving(fixed - time), while_moving(-model.step_size())}};
}

[[noreturn]] void refuse_long_list(const Field& list) {
  list.fail(
      fmt::format("there are more sensitivities than the limit of {}. Ask for fewer in one run.",
                  limits::sensitivities));
}

}  // namespace

const std::vector<std::string>& Perturbations::names() {
  if (!names_) {
    names_.emplace();
    if (list_ && !(list_->is_list() && list_->items().empty())) names_ = scope_.names(*list_);
    if (list_ && names_->size() > limits::sensitivities) refuse_long_list(*list_);
  }
  return *names_;
}

// An item such as a[1..n] is written out only for a name that it could give. So making n, which
// asks whether n is listed, does not need n.
bool Perturbations::is_listed(const std::string& name) {
  if (!list_) return false;
  if (!unread_items_) {
    unread_items_ = list_->is_list() ? list_->items() : std::vector{*list_};
    if (unread_items_->size() > limits::sensitivities) refuse_long_list(*list_);
  }
  const auto could_give = [&](const Field& item) {
    std::string text = item.text();
    std::erase(text, ' ');
    const std::size_t stem = text.find('[');
    return stem == std::string::npos ||
           (stem < name.size() && name.starts_with(text.substr(0, stem)) && is_digit(name[stem]));
  };
  for (auto item = std::ranges::find_if(*unread_items_, could_give); item != unread_items_->end();
       item = std::ranges::find_if(*unread_items_, could_give)) {
    const Field field = std::move(*item);
    unread_items_->erase(item);
    scope_.each_name(field, field.text(), {}, [&](const auto& names, const Locals& /*own*/) {
      listed_.insert(names.begin(), names.end());
    });
  }
  return listed_.contains(name);
}

Expr Perturbations::perturbed(const std::string& name, Expr value) {
  if (!is_listed(name)) return value;
  // Adding -0 changes no bit of any number.
  const Perturbed own{value, scope_.builder().run_time_value(-0.0)};
  const Expr sum = value + perturbed_.emplace(name, own).first->second.offset;
  if (scope_.table().is_parameter(name)) scope_.builder().add_label(sum, name);
  return sum;
}

Sensitivity Perturbations::to_value(const std::string& name, const Field& place) const {
  const Model& model = scope_.model();
  const auto shown =
      model.symbols.states.begin() + static_cast<std::ptrdiff_t>(model.shown_states());
  if (!scope_.table().is_parameter(name) &&
      std::find(model.symbols.states.begin(), shown, name) == shown) {
    std::vector<std::string> known = scope_.table().parameter_names();
    known.insert(known.end(), model.symbols.states.begin(), shown);
    known.emplace_back("start");
    place.fail(fmt::format("{} is not a parameter, a variable or \"start\". {}", quote(name),
                           suggestion(name, known)));
  }
  const auto found = perturbed_.find(name);
  if (found == perturbed_.end() || scope_.builder().has_fixed(found->second.offset)) {
    place.fail(fmt::format(
        "{} is used where a value is fixed before the run, as in a time, an index, a histogram's "
        "range or a coupled damping, and the derivative would miss that use. {}",
        quote(name), use_a_sweep));
  }
  return {name, {found->second.offset}, {model.constant(1)}, found->second.value};
}

void Perturbations::add_sensitivities(const Grid& grid, const Sweep& sweep) {
  const std::vector<std::string>& wanted = names();
  if (!list_ || wanted.empty()) return;
  const Field& place = *list_;
  Builder& builder = scope_.builder();
  for (const std::string& name : wanted) {
    if (std::ranges::count(wanted, name) > 1)
      place.fail(fmt::format("{} is listed twice. Keep one.", quote(name)));
    builder.observation().sensitivities.push_back(name == "start" ? to_start(builder, grid, place)
                                                                  : to_value(name, place));
  }
  checks::mark_jumping_observables(builder, grid, sweep);
}

}  // namespace stiction::study
