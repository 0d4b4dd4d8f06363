#include "host/study/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "host/expr/signal.hpp"
#include "host/study/filters.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using Signals = std::map<std::string, std::shared_ptr<const expr::Signal>>;

// Of a list, the item for this sweep point.
Field chosen(const ModelReader& reader, const std::string& name, const Field& field) {
  return field.is_list() ? field.item(reader.sweep.find(name)->position(reader.point)) : field;
}

std::shared_ptr<const expr::Signal> read_record_file(ModelReader& reader, const std::string& name,
                                                     const Field& input) {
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
  const LoadedRecord record =
      reader.records.from_file(chosen(reader, name, files), input.find("column"));
  const Builder& builder = reader.scope.builder();
  for (const Diagnostic& own : record.diagnostics) builder.warn(own.code, own.message);
  if (!scales && record.is_in_g) {
    builder.warn(
        "record-in-g", {input.path()},
        R"(the record is in g, and there is no "scale". Give 9.81 for metres and seconds, or 1 to keep g.)");
  }
  return record.signal;
}

// `source` is the field that gave the samples.
void declare_record(ModelReader& reader, const std::string& name, const Field& input,
                    const Field& source, const std::shared_ptr<const expr::Signal>& samples) {
  Builder& builder = reader.scope.builder();
  const Model& model = builder.model();
  const Expr signal = builder.add_record(name, samples);
  const double spacing = samples->mean_spacing();
  builder.recommend(
      {"record-undersampled",
       {model.step_size() <= model.constant(spacing * (1 + 1e-6)), source.place(),
        fmt::format("the step is too coarse for this record: its size is {{value}}. It skips some "
                    "of the samples, which are {:.6g} apart. Take a step of at most that.",
                    spacing),
        model.step_size(), Requirement::When::AtStart}});

  const auto scaled = [&reader, &builder, name, scales = input.find("scale"), signal] {
    if (!scales) return signal;
    // As a value at run time, so that records of different scales share a kernel.
    const Expr scale = reader.scope.expression(chosen(reader, name, *scales), on::forcing);
    return (scale.is_constant() ? builder.run_time_value(scale.value()) : scale) * signal;
  };
  reader.scope.table().declare(name, input, NameTable::Kind::Input, scaled);
}

enum class InputForm { File, Lists, Filter };

InputForm input_form(const Field& input) {
  const bool has_file = input.find("file").has_value();
  const bool has_filter = input.find("filter").has_value();
  const bool has_lists =
      input.find("values") || (!has_file && !has_filter && (input.find("t") || input.find("dt")));
  if (std::ranges::count(std::array{has_file, has_filter, has_lists}, true) == 1) {
    return has_file ? InputForm::File : has_lists ? InputForm::Lists : InputForm::Filter;
  }
  input.allow_only({"file", "scale", "column", "values", "t", "dt", "filter", "S0", "omega", "zeta",
                    "omega2", "zeta2", "second_stage", "envelope"});
  input.fail(R"(an input is a record or filtered noise. Give only one of these: a "file", )"
             R"(a list of "values" with "t" or "dt", or a "filter".)");
}

// A function such as duration(input), of a record before its scale.
void add_measure(Scope& scope, const Signals& signals, const std::string& name,
                 double (expr::Signal::*measure)() const) {
  scope.table().add_function(name, [&scope, signals, name, measure](const expr::Syntax& call,
                                                                    expr::Lowering& /*lowering*/) {
    expr::Lowering::require_arguments(call, 1, name + "(input)");
    const expr::Syntax& input = call.parts[0];
    if (const auto found = signals.find(input.text);
        found != signals.end() && input.kind == expr::Syntax::Kind::Name) {
      return scope.builder().run_time_value((*found->second.*measure)());
    }
    throw expr::ExpressionError{
        input.offset,
        fmt::format("only an input that is a record has a {}. Name one, or give a number.", name)};
  });
}

}  // namespace

void read_inputs(ModelReader& reader, const Field& inputs) {
  Scope& scope = reader.scope;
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
    const InputForm form = input_form(input);
    if (form == InputForm::Filter) {
      scope.table().declare(name, input, NameTable::Kind::Input,
                            [&scope, name, input] { return read_filter(scope, name, input); });
    } else if (form == InputForm::File) {
      signals[name] = read_record_file(reader, name, input);
      declare_record(reader, name, input, chosen(reader, name, input.at("file")), signals[name]);
    } else {
      input.allow_only({"values", "t", "dt", "scale"});
      signals[name] = reader.records.from_lists(input);
      declare_record(reader, name, input, input, signals[name]);
    }
  }
  add_measure(scope, signals, "duration", &expr::Signal::end);
  add_measure(scope, signals, "peak", &expr::Signal::peak);
  // Now, so that the model knows whether it has noise.
  for (const std::string& name : names) {
    const Expr value = scope.table().value(name, 0).value_or(Expr());
    if (value.op() != expr::Op::Record) scope.builder().add_label(value, name);
  }
}

bool has_only_inputs(const Field& root) {
  const auto model = root.find("model");
  if (!model || !model->is_object() || !model->find("inputs")) return false;
  return std::ranges::all_of(model->keys(), [](const std::string& key) {
    return key == "inputs" || key == "parameters" || key == "overrides" || key == "define" ||
           key == "type";
  });
}

}  // namespace stiction::study
