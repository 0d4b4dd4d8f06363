#include "host/commands/spectrum/oscillator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "host/commands/spectrum/periods.hpp"
#include "host/commands/spectrum/settings.hpp"
#include "host/expr/linear_flow.hpp"
#include "host/schemes/request.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using namespace model;

Expr read_ground(study::Scope& scope, const study::Field& study) {
  const study::Field inputs = study.at("model").at("inputs");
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
  const Expr ground = scope.table().value(wanted ? wanted->text() : names[0], 0).value_or(Expr());
  const auto scale = spectrum_setting(study, "scale");
  return scale ? scope.builder().run_time_value(scope.number(*scale)) * ground : ground;
}

void require_resolved(const study::Draft& draft, double shortest_period) {
  const study::Field& study = draft.study.source;
  const double step = draft.timing.grid.largest_step();
  if (2 * std::numbers::pi / shortest_period * step > expr::longest_flow / 3) {
    spectrum_setting(study, "periods")
        .value_or(study)
        .fail(fmt::format("a period of {} is under a twentieth of the step, which cannot resolve "
                          "it. Take smaller steps, or longer periods.",
                          shortest_period));
  }
  const double resolved = steps_to_resolve_a_period * step;
  if (shortest_period < resolved * (1 - 1e-9)) {
    draft.builder.warn(
        "unresolved-period",
        fmt::format("the ground and the peaks are taken at the grid's points, so below a period of "
                    "{:.3g} the "
                    "spectrum can be far too low. Take smaller steps, or longer periods.",
                    resolved));
  }
}

// "next" takes the ground's acceleration at the two ends of the step.
Stepper exact_stepper(const study::Draft& draft, const Matrix& rates, Expr ground) {
  const Model& model = draft.builder.model();
  const Expr h = model.step_size();
  const ArgumentBlock ends = model.arguments().first(2);
  const Vector before{model.state(0), model.state(1), ends[0], (ends[1] - ends[0]) * (1.0 / h)};
  const Vector change = linear_flow(rates, Matrix(4, model.constant(0)), h).change * before;
  const Vector next{before[0] + change[0], before[1] + change[1]};
  return {
      "exact",
      schemes::scheme_kernel("oscillator", "Oscillator"),
      {{"ground", {ground}}, {"next", draft.builder.with_fixed_steps(next, draft.timing.grid)}}};
}

}  // namespace

study::Reading::Finish read_oscillator(study::ModelReader& reader, const study::Study& study) {
  const study::Field given = study.source.at("model");
  if (!given.find("inputs")) {
    given.fail(
        R"(a spectrum is of a ground motion, and this model has no "inputs". Add a filtered one, )"
        R"(or give a record in place of the study. For the power spectrum of a variable, observe )"
        R"(its "psd" and use "run".)");
  }
  read_names(reader, given);
  Builder& builder = reader.scope.builder();
  const Model& model = builder.model();
  builder.begin_equations(ModelType::Oscillator);
  builder.add_state("displacement");
  builder.add_state("velocity");

  const Scan periods{model.symbols.parameters.size(), read_periods(study)};
  const Expr omega = 2 * std::numbers::pi / builder.add_scanned_parameter(periods.values[0]);
  // The ground's acceleration and its slope are two more states.
  Matrix rates(4, model.constant(0));
  rates.add(0, 1, model.constant(1));
  rates.add(1, 0, -(omega * omega));
  rates.add(1, 1, -2.0 * builder.run_time_value(read_spectrum_damping(study.source)) * omega);
  rates.add(1, 2, model.constant(-1));
  rates.add(2, 3, model.constant(1));
  const Expr ground = read_ground(reader.scope, study.source);
  const Vector drift = rates * Vector{model.state(0), model.state(1), ground, model.constant(0)};
  builder.dynamics().drift = {drift[0], drift[1]};
  builder.end_equations();
  builder.set_initial(Vector(2, model.constant(0)));

  return [=](const study::Draft& draft) {
    require_resolved(draft, *std::min_element(periods.values.begin(), periods.values.end()));
    draft.builder.set_stepper(exact_stepper(draft, rates, ground));
    const auto peak = [&](Expr value) {
      return draft.tracking.maximum(call(expr::Op::Abs, value), draft.timing.grid.start());
    };
    draft.builder.observation().observables = {
        {"displacement", peak(draft.builder.model().state(0))}, {"peak_ground", peak(ground)}};
    draft.command_data = periods;
  };
}

const Scan& periods_of(const Variant& variant) {
  return std::any_cast<const Scan&>(variant.command_data);
}

}  // namespace stiction::commands
