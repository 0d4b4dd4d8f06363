#include "host/commands/check/description.hpp"

#include <fmt/format.h>

#include <numbers>

#include "host/commands/shared/study_as_run.hpp"
#include "host/expr/evaluate.hpp"
#include "host/model/equations.hpp"
#include "host/result/json_writer.hpp"
#include "host/result/text_table.hpp"
#include "host/schemes/modes.hpp"
#include "host/study/result_format.hpp"
#include "host/support/text.hpp"
#include "host/support/version.hpp"

namespace stiction::commands {
namespace {

using expr::Expr;
using expr::Op;
using model::Model;
using result::Json;
using result::rounded;
using Lines = std::vector<std::string>;

void add_term(const Model& model, Expr coefficient, const std::string& differential,
              std::string& sum) {
  if (coefficient.is(0) || sum.size() > 300) return;
  const bool is_sum = coefficient.op() == Op::Add || coefficient.op() == Op::Subtract ||
                      is_condition(coefficient.op());
  const std::string factor =
      is_sum ? '(' + model.formula(coefficient) + ")" : model.formula(coefficient);
  const std::string term = coefficient.is(1) ? differential : factor + "*" + differential;
  sum += sum.empty() ? term : term.starts_with('-') ? " - " + term.substr(1) : " + " + term;
}

Lines equations(const Model& model, model::Calculus calculus) {
  Lines sums(model.variables());
  const std::vector<Expr> drift = drift_in(model, calculus);
  for (std::size_t i = 0; i < sums.size(); ++i) add_term(model, drift[i], "dt", sums[i]);
  for (std::size_t j = 0; j < model.dynamics.noise.size(); ++j) {
    for (const auto& [state, value] : model.dynamics.noise[j]) {
      add_term(model, value, model.symbols.noises[j], sums[state]);
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = fmt::format("d{} = {}", model.symbols.states[i],
                          sums[i].empty() ? "0" : printable(sums[i], 300));
  }
  return sums;
}

Lines parameters(const Model& model) {
  const std::vector<double> values = model.parameter_values();
  Lines lines;
  for (const auto& [name, value, is_swept] : model.symbols.parameters) {
    if (name.empty()) continue;
    lines.push_back(is_swept ? name + " is swept" : fmt::format("{} = {}", name, value));
  }
  for (const auto& [id, name] : model.symbols.labels) {
    const Expr value(model.graph.get(), id);
    if (value.depends_on(expr::on::time | expr::on::history)) continue;  // an input, or a count
    lines.push_back(fmt::format("{} = {}", name, model.formula(value, true)));
    if (value.depends_only_on(expr::on::parameters)) {
      lines.back() += " = " + rounded(expr::evaluate(value, {.parameters = values}), 10);
    }
  }
  std::sort(lines.begin(), lines.end(), naturally_before);
  return lines;
}

Lines initial_values(const Model& model) {
  Lines lines;
  for (std::size_t i = 0; i < model.variables(); ++i) {
    lines.push_back(
        fmt::format("{} = {}", model.symbols.states[i], model.formula(model.dynamics.initial[i])));
  }
  return lines;
}

std::string input_line(const study::Field& input) {
  if (!input.find("values")) return printable(input.json_text(), 200);
  const std::vector<double> times = read_series(input).times;
  const auto scale = input.find("scale");
  return fmt::format("{} from t = {} to {}{}", counted(times.size(), "sample"), times.front(),
                     rounded(times.back(), 10),
                     scale ? ", scale " + printable(scale->json_text(), 200) : "");
}

Lines time_lines(const model::Timing& timing) {
  const model::Grid& grid = timing.grid;
  Lines lines{fmt::format("{} to {} in {} of {}{}", grid.start(), grid.end(),
                          counted(static_cast<std::uint64_t>(grid.steps()), "step"),
                          grid.is_even() ? "" : "at most ", rounded(grid.largest_step(), 10)),
              timing.outputs.intervals > 0
                  ? fmt::format("{} outputs from t = {}", timing.outputs.count(),
                                grid.time(timing.outputs.first))
                  : "no series"};
  if (timing.burn_in > grid.start()) {
    lines.push_back(fmt::format("burn-in until t = {}", timing.burn_in));
  }
  return lines;
}

// Of a structure at rest, with its friction laws and contacts left out.
Lines natural_periods(const Model& model) {
  constexpr std::size_t most_shown = 12;
  const auto& mechanics = model.dynamics.mechanics;
  if (model.dynamics.type != model::ModelType::Mechanical || !model.dynamics.constraints.empty() ||
      (!mechanics->is_structure() && mechanics->rayleigh_of_mass.is(0)))
    return {};
  const std::vector<double> squares =
      schemes::squared_frequencies(model, mechanics->mass, mechanics->initial_stiffness());
  const auto value = [&](Expr factor) {
    return expr::evaluate(factor,
                          {.parameters = model.parameter_values(), .draws = model.median_draws()});
  };
  Lines lines;
  for (std::size_t i = 0; i < squares.size(); ++i) {
    if (i >= most_shown && i + 1 < squares.size()) continue;
    const double omega = std::sqrt(squares[i]);
    lines.push_back(fmt::format("mode {}: {}", i + 1,
                                omega > 0    ? rounded(2 * std::numbers::pi / omega)
                                : omega == 0 ? "free"
                                             : "unstable"));
    if (!(omega > 0) || mechanics->rayleigh_of_mass.is(0)) continue;
    lines.back() += fmt::format(", with Rayleigh damping of {:.3g}%",
                                50 * (value(mechanics->rayleigh_of_mass) / omega +
                                      value(mechanics->rayleigh_of_stiffness) * omega));
  }
  if (value(mechanics->has_no_one_stiffness()) != 0)
    lines.emplace_back(
        "these may miss a part of the stiffness, which varies or has a kink at rest");
  return lines;
}

Json understood(const study::Study& study) {
  const model::Variant& variant = study.variants[0];
  const Model& model = variant.model;
  const bool is_stratonovich = model.dynamics.calculus == model::Calculus::Stratonovich;
  Json all{{"model", Lines{fmt::format("{}, in {} calculus", name_of(model.dynamics.type),
                                       is_stratonovich ? "Stratonovich" : "Ito")}},
           {"variables",
            Lines(model.symbols.states.begin(),
                  model.symbols.states.begin() + static_cast<std::ptrdiff_t>(model.variables()))},
           {"noises", model.symbols.noises},
           {"parameters", parameters(model)},
           {"equations", equations(model, model.dynamics.calculus)}};
  if (is_stratonovich) all["in Ito form"] = equations(model, model::Calculus::Ito);
  if (const auto inputs = study.source.at("model").find("inputs")) {
    for (const std::string& name : inputs->keys()) {
      all["inputs"].push_back(name + ": " + input_line(inputs->at(name)));
    }
  }
  for (const model::Law& law : model.dynamics.laws) {
    all["laws"].push_back(law.name.empty() ? law.description : law.name + ": " + law.description);
  }
  for (const model::Friction& friction : model.dynamics.frictions) {
    if (!friction.contact)
      all["laws"].push_back((friction.name.empty() ? "" : friction.name + ": ") +
                            friction.description);
  }
  for (const model::Contact& contact : model.dynamics.contacts)
    all["contacts"].push_back((contact.name.empty() ? "" : contact.name + ": ") +
                              contact.description);
  for (const model::Constraint& constraint : model.dynamics.constraints) {
    all["constraints"].push_back(constraint.name.empty()
                                     ? constraint.description
                                     : constraint.name + ": " + constraint.description);
  }
  for (const model::Spring& spring : model.dynamics.springs())
    all["springs"].push_back((spring.name.empty() ? "" : spring.name + ": ") + spring.description);
  if (const Lines periods = natural_periods(model); !periods.empty()) all["periods"] = periods;
  for (const model::Event& event : model.dynamics.events)
    all["events"].push_back((event.name.empty() ? "" : event.name + ": ") + event.description);
  all["initial"] = initial_values(model);
  all["scheme"] =
      Lines{fmt::format("{}, in {} precision", model.stepping.stepper.name,
                        study.precision == model::Precision::Double ? "double" : "single")};
  all["time"] = time_lines(variant.timing);
  all["paths"] = Lines{
      fmt::format("{}, from seed {}{}", study.paths, study.seed,
                  study.increments == model::Increments::Gaussian
                      ? ""
                      : fmt::format(", with {} increments", noise_source(study.increments).name))};
  if (model.bridge) all["scheme"].push_back("with the Brownian bridge between grid points");
  if (study.replicates > 0)
    all["paths"].push_back(fmt::format("Sobol points, in {} replicates", study.replicates));
  for (const model::Observable& observable : model.observation.observables) {
    if (observable.is_internal) continue;
    all["observe"].push_back(printable(observable.name) + ": " +
                             printable(observable.description, 200));
  }
  for (const model::Curve& curve : model.observation.curves)
    all["observe"].push_back(printable(curve.name) + ": " + printable(curve.description, 200));
  for (const auto& figure : model.observation.derivation.figures)
    all["derive"].push_back(figure.name + ": " + printable(figure.description, 200));
  if (const auto stop = study.source.find("stop")) {
    all["stop"] = Lines{printable(stop->is_text() ? stop->text() : stop->json_text(), 200)};
  }
  if (const auto rare = study.source.find("rare"))
    all["rare"] = Lines{printable(rare->json_text(), 200)};
  if (const auto wanted = study.source.find("sensitivities")) {
    all["sensitivity"] = Lines{printable(wanted->json_text(), 200)};
  }
  if (const auto& convergence = variant.convergence) {
    all["converge"] =
        Lines{fmt::format("{} levels, and {} steps of {} at the finest", convergence->levels,
                          variant.finest_grid().steps(), convergence->finest.name),
              fmt::format("moment {} of the error in {}", convergence->moment,
                          listed(convergence->compared_names))};
  }
  for (const model::Axis& axis : study.sweep.axes()) {
    all["sweep"].push_back(fmt::format("{} values of {}{}{}", axis.size(), axis.key,
                                       axis.follows_another() ? ", zipped with " + axis.zip : "",
                                       axis.is_pooled ? ", pooled" : ""));
  }
  if (study.variants.size() > 1) all["sweep"].push_back("shown here: " + study.sweep.label(0));
  return all;
}

}  // namespace

Report describe(const study::Study& study, const Driver& driver) try {
  Json all = understood(study);
  if (driver.reading.read_own_model != nullptr) {
    all["model"] = Lines{fmt::format("inputs alone, for \"{}\"", driver.section.key)};
    for (const char* key : {"variables", "noises", "equations", "initial", "scheme", "observe"})
      all.erase(key);
  }
  std::string text;
  for (const auto& [title, items] : all.items()) {
    Lines lines = items;
    if (!lines.empty() && (title == "variables" || title == "noises")) {
      lines = {fmt::format("{}", fmt::join(lines, ", "))};
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      text += fmt::format("{:13}{}\n", i == 0 ? title : "", lines[i]);
    }
  }
  Json file{{"format", study::result_format},
            {"version", program_version()},
            {"command", "check"},
            {"study", study_as_run(study, driver)},
            {"understood", all}};
  result::add_diagnostics(study.diagnostics.all(), file);
  return {text + "\nThe study is valid.\n", result::to_text(file)};
} catch (const expr::GraphTooLarge&) {
  study::refuse_large_graph(study.source);
}

}  // namespace stiction::commands
