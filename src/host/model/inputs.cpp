#include "host/model/inputs.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host/expr/signal.hpp"
#include "host/model/filters.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::model {
namespace {

using Signals = std::map<std::string, std::shared_ptr<const expr::Signal>>;

// Of a list, the item for this sweep point.
Field chosen(const Scope& scope, const std::string& name, const Field& field) {
  return field.is_list() ? field.item(scope.place_in_list(name)) : field;
}

LoadedRecord load(Scope& scope, const Field& file, const std::optional<Field>& column) {
  const std::string& name = file.text();
  const std::string which = !column ? ""
                            : column->is_text()
                                ? column->text()
                                : std::to_string(column->count(1, limits::record_columns));
  try {
    return scope.surroundings().load_record(name, which);
  } catch (const InputError& error) {
    file.fail(error.what());
  }
}

void declare_record(Scope& scope, const std::string& name, const Field& input, Signals& signals) {
  input.allow_only({"file", "scale", "column"});
  const Field files = input.at("file");
  const auto scales = input.find("scale");
  if (scales && scales->is_list() && files.is_list() &&
      scales->json().size() != files.json().size()) {
    scales->fail(
        fmt::format("there are {} scales for {} files. Give one for each file. To run every file "
                    "at every scale, sweep a parameter, and give its name as the scale.",
                    scales->json().size(), files.json().size()));
  }
  const Field file = chosen(scope, name, files);
  const LoadedRecord record = load(scope, file, input.find("column"));
  for (const Diagnostic& diagnostic : record.diagnostics) scope.warn(diagnostic.message);

  if (!scales && record.is_in_g) {
    scope.warn(
        input.path() +
        R"(: the record is in g, and there is no "scale". Give 9.81 for metres and seconds, or 1 to keep g.)");
  }

  Model& model = scope.model();
  signals[name] = record.signal;
  model.record_names.push_back(name);
  const Expr signal = model.graph->record(record.signal);
  const double spacing = record.signal->mean_spacing();
  model.requirements.push_back(
      {model.step_size() <= model.constant(spacing * (1 + 1e-6)), file.place(),
       fmt::format("the step is too coarse for this record, and skips some of its samples, which "
                   "are {:.6g} apart. Take a step of at most that.",
                   spacing),
       model.step_size(), Requirement::When::AtStart, true});

  scope.add_input(name, input, [&scope, name, scales, signal] {
    if (!scales) return signal;
    // As a value at run time, so that records of different scales share a kernel.
    const Expr scale = scope.expression(chosen(scope, name, *scales), on::forcing);
    return (scale.is_constant() ? scope.model().run_time_value(scale.value()) : scale) * signal;
  });
}

// A function such as duration(input), of a record as its file has it.
void add_measure(Scope& scope, const Signals& signals, const std::string& name,
                 double (expr::Signal::*measure)() const) {
  scope.add_function(name, [&scope, signals, name, measure](const expr::Syntax& call,
                                                            expr::Lowering& /*lowering*/) {
    expr::Lowering::require_arguments(call, 1, name + "(input)");
    const expr::Syntax& input = call.parts[0];
    if (const auto found = signals.find(input.text);
        found != signals.end() && input.kind == expr::Syntax::Kind::Name) {
      return scope.model().run_time_value((*found->second.*measure)());
    }
    throw expr::ExpressionError{
        input.offset,
        fmt::format("only an input that is read from a file has a {}. Name one, or give a number.",
                    name)};
  });
}

}  // namespace

void read_inputs(Scope& scope, const Field& inputs) {
  const std::vector<std::string> names = inputs.keys();
  if (names.size() > limits::inputs) {
    inputs.fail(
        fmt::format("there are more inputs than the limit of {}. For many records, give one input "
                    "a list of files.",
                    limits::inputs));
  }
  Signals signals;
  for (const std::string& name : names) {
    const Field input = inputs.at(name);
    require_name(name, input);
    if (input.find("file").has_value() == input.find("filter").has_value()) {
      input.allow_only({"file", "scale", "column", "filter", "S0", "omega", "zeta", "omega2",
                        "zeta2", "second_stage", "envelope"});
      input.fail(R"(an input is a record or filtered noise. Give either "file" or "filter".)");
    }
    if (input.find("file")) {
      declare_record(scope, name, input, signals);
    } else {
      scope.add_input(name, input,
                      [&scope, name, input] { return read_filter(scope, name, input); });
    }
  }
  add_measure(scope, signals, "duration", &expr::Signal::end);
  add_measure(scope, signals, "peak", &expr::Signal::peak);
  // Now, so that the model knows whether it has noise.
  for (const std::string& name : names) {
    const Expr value = scope.value(name, 0).value_or(Expr());
    if (value.op() != expr::Op::Record) scope.model().labels.emplace(value.id(), name);
  }
}

}  // namespace stiction::model
