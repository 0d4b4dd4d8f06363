#include "host/model/spectrum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "host/model/linear_flow.hpp"
#include "host/model/model_types.hpp"
#include "host/model/periods.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::model {
namespace {

std::optional<Field> setting(const Field& study, const std::string& key) {
  const auto settings = study.find("spectrum");
  return settings ? settings->find(key) : std::nullopt;
}

Expr read_ground(Scope& scope, const Field& study) {
  const Field inputs = study.at("model").at("inputs");
  const std::vector<std::string> names = inputs.keys();
  const auto wanted = setting(study, "input");
  if (wanted && std::count(names.begin(), names.end(), wanted->text()) == 0) {
    wanted->fail(fmt::format("{} is not an input of the model. {}", quote(wanted->text()),
                             suggestion(wanted->text(), names)));
  }
  if (!wanted && names.size() != 1) {
    inputs.fail(fmt::format(
        "a spectrum is of one input, and there are {}. Choose one with --input.", names.size()));
  }
  const Expr ground = scope.value(wanted ? wanted->text() : names[0], 0).value_or(Expr());
  const auto scale = setting(study, "scale");
  return scale ? scope.model().run_time_value(scope.number(*scale)) * ground : ground;
}

}  // namespace

void check_spectrum_keys(const Field& study) {
  if (const auto settings = study.find("spectrum")) {
    settings->allow_only({"periods", "damping", "scale", "input"});
  }
}

Axis read_periods(const Field& study) {
  if (const auto pool = study.find("pool")) {
    pool->fail("a spectrum is given for each record, and they are not pooled. Remove \"pool\".");
  }
  const auto given = setting(study, "periods");
  // No parameter can have this name.
  Axis axis{"the period",
            given.value_or(study),
            Axis::Kind::Period,
            given ? read_values(*given) : default_periods(),
            {},
            true};
  if (axis.size() > limits::periods) {
    axis.field.fail(
        fmt::format("there are more periods than the limit of {}. Give fewer.", limits::periods));
  }
  for (const double period : axis.values) {
    if (period <= 0) {
      axis.field.fail(fmt::format("a period of {} is not possible. Give positive ones.", period));
    }
  }
  return axis;
}

double read_spectrum_damping(const Field& study) {
  const auto given = setting(study, "damping");
  const double damping = given ? constant_number(*given) : 0.05;
  if (given && !(damping >= 0 && damping < 1)) {
    given->fail(fmt::format(
        "a damping ratio of {} is not possible. Give one from 0 to below 1, such as 0.05 for 5%.",
        damping));
  }
  return damping;
}

void declare_oscillator(Scope& scope, const Field& model) {
  if (!model.find("inputs")) {
    model.fail(
        R"(a spectrum is of a ground motion, and this model has no "inputs". Add a filtered one, or give a record in place of the study.)");
  }
  read_names(scope, model);
  scope.close_noises();
  Model& own = scope.model();
  own.type = "oscillator";
  own.states = {"displacement", "velocity"};
  own.initial = own.equations.drift = Vector(2, own.constant(0));
}

void finish_oscillator(Scope& scope, Tracking& tracking, const Grid& grid, const Field& study,
                       const Axis& periods) {
  Model& model = scope.model();
  model.parameters.push_back({periods.key, periods.values[0], true});
  const Expr period = model.graph->swept_parameter(static_cast<int>(model.parameters.size()) - 1);
  const Expr omega = 2 * std::numbers::pi / period;
  const Expr h = model.step_size();
  scope.require(
      omega * model.run_time_value(grid.largest_step()) <= model.constant(longest_flow / 3),
      periods.field,
      "this period is under a twentieth of the step, which cannot resolve it. Take smaller steps, "
      "or longer periods.",
      period, Requirement::When::AtStart);
  const double resolved = steps_to_resolve_a_period * grid.largest_step();
  if (*std::min_element(periods.values.begin(), periods.values.end()) < resolved * (1 - 1e-9)) {
    scope.warn(fmt::format(
        "the ground and the peaks are taken at the grid's points, so below a period of {:.3g} the "
        "spectrum can be far too low. Take smaller steps, or longer periods.",
        resolved));
  }

  // The ground's acceleration and its slope are two more states.
  Matrix rates(4, model.constant(0));
  rates.add(0, 1, model.constant(1));
  rates.add(1, 0, -(omega * omega));
  rates.add(1, 1, -2.0 * model.run_time_value(read_spectrum_damping(study)) * omega);
  rates.add(1, 2, model.constant(-1));
  rates.add(2, 3, model.constant(1));
  const Vector before{model.state(0), model.state(1), model.argument(0),
                      (model.argument(1) - model.argument(0)) * (1.0 / h)};
  const Vector change = linear_flow(rates, Matrix(4, model.constant(0)), h).change * before;

  const Expr ground = read_ground(scope, study);
  model.stepper = {
      "exact",
      {"Oscillator", "kernels/schemes/oscillator.hpp"},
      {{"ground", {ground}},
       {"next", model.with_fixed_steps({before[0] + change[0], before[1] + change[1]}, grid)}}};
  model.observables = {
      {"displacement", tracking.maximum(call(expr::Op::Abs, model.state(0)), grid.start())},
      {"peak_ground", tracking.maximum(call(expr::Op::Abs, ground), grid.start())}};
}

}  // namespace stiction::model
