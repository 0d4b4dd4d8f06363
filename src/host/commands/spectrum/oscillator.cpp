#include "host/commands/spectrum/oscillator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "host/commands/spectrum/periods.hpp"
#include "host/commands/spectrum/settings.hpp"
#include "host/model/linear_flow.hpp"
#include "host/model/model_types.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using namespace model;

Expr read_ground(Scope& scope, const Field& study) {
  const Field inputs = study.at("model").at("inputs");
  const std::vector<std::string> names = inputs.keys();
  const auto wanted = spectrum_setting(study, "input");
  if (wanted && std::count(names.begin(), names.end(), wanted->text()) == 0) {
    wanted->fail(fmt::format("{} is not an input of the model. {}", quote(wanted->text()),
                             suggestion(wanted->text(), names)));
  }
  if (!wanted && names.size() != 1) {
    inputs.fail(fmt::format(
        "a spectrum is of one input, and there are {}. Choose one with `spectrum.input`.",
        names.size()));
  }
  const Expr ground = scope.value(wanted ? wanted->text() : names[0], 0).value_or(Expr());
  const auto scale = spectrum_setting(study, "scale");
  return scale ? scope.model().run_time_value(scope.number(*scale)) * ground : ground;
}

void require_resolved(const Draft& draft, double shortest_period) {
  const Field& study = draft.study.source;
  const double step = draft.variant.timing.grid.largest_step();
  if (2 * std::numbers::pi / shortest_period * step > longest_flow / 3) {
    spectrum_setting(study, "periods")
        .value_or(study)
        .fail(fmt::format("a period of {} is under a twentieth of the step, which cannot resolve "
                          "it. Take smaller steps, or longer periods.",
                          shortest_period));
  }
  const double resolved = steps_to_resolve_a_period * step;
  if (shortest_period < resolved * (1 - 1e-9)) {
    draft.scope.warn(fmt::format(
        "the ground and the peaks are taken at the grid's points, so below a period of {:.3g} the "
        "spectrum can be far too low. Take smaller steps, or longer periods.",
        resolved));
  }
}

}  // namespace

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
  own.initial = Vector(2, own.constant(0));
}

void finish_oscillator(const Draft& draft) {
  const Field& study = draft.study.source;
  const Grid& grid = draft.variant.timing.grid;
  Model& model = draft.variant.model;
  Scan periods{model.parameters.size(), read_periods(draft.study)};
  require_resolved(draft, *std::min_element(periods.values.begin(), periods.values.end()));
  model.parameters.push_back({"", periods.values[0]});
  const Expr omega =
      2 * std::numbers::pi / model.graph->swept_parameter(static_cast<int>(periods.parameter));
  const Expr h = model.step_size();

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

  const Expr ground = read_ground(draft.scope, study);
  model.stepper = {
      "exact",
      {"Oscillator", "kernels/schemes/oscillator.hpp"},
      {{"ground", {ground}},
       {"next", model.with_fixed_steps({before[0] + change[0], before[1] + change[1]}, grid)}}};
  model.observables = {
      {"displacement", draft.tracking.maximum(call(expr::Op::Abs, model.state(0)), grid.start())},
      {"peak_ground", draft.tracking.maximum(call(expr::Op::Abs, ground), grid.start())}};
  model.equations.drift = rates * Vector{model.state(0), model.state(1), ground, model.constant(0)};
  model.equations.drift.resize(model.states.size());
  draft.variant.command_data = std::move(periods);
}

const Scan& periods_of(const Variant& variant) {
  return std::any_cast<const Scan&>(variant.command_data);
}

}  // namespace stiction::commands
