#include "host/study/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "host/expr/signal.hpp"
#include "host/records/response_spectrum.hpp"
#include "host/study/filters.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using Signals = std::map<std::string, std::shared_ptr<const expr::Signal>>;

// The run-time values that stand for the size of a record, each with its input.
using Measured = std::set<std::pair<std::string, int>>;

// Of a list, the item for this sweep point.
Field chosen(const ModelReader& reader, const std::string& name, const Field& field) {
  return field.is_list() ? field.item(reader.sweep.find(name)->position(reader.point)) : field;
}

// A list has one item for each file.
std::optional<Field> for_this_file(const ModelReader& reader, const std::string& name,
                                   const Field& input, const std::string& key) {
  auto given = input.find(key);
  if (!given || !given->is_list()) return given;
  const Field files = input.at("file");
  if (!files.is_list() && key == "scale") return chosen(reader, name, *given);
  const std::size_t count = files.is_list() ? files.json().size() : 1;
  if (!files.is_list() || given->json().size() != count) {
    given->fail(fmt::format(
        "there are {} {}s for {}. Give one for each file{}", given->json().size(), key,
        counted(count, "file"),
        key == "scale" ? ". To run every file at every scale, sweep a parameter, and give its name "
                         "as the scale."
                       : ", or one for all."));
  }
  return chosen(reader, name, *given);
}

records::Selection read_selection(const ModelReader& reader, const std::string& name,
                                  const Field& input) {
  records::Selection selection;
  if (const auto column = for_this_file(reader, name, input, "column")) {
    selection.column = column->is_text() ? column->text()
                                         : std::to_string(column->count(1, limits::record_columns));
  }
  if (const auto channel = for_this_file(reader, name, input, "channel"))
    selection.channel = channel->count(1, limits::record_columns);
  if (const auto dt = for_this_file(reader, name, input, "dt")) {
    selection.dt = dt->number();
    if (!(selection.dt > 0))
      dt->fail(fmt::format("a spacing of {} is not possible. Give a positive one.", selection.dt));
  }
  return selection;
}

LoadedRecord read_record_file(ModelReader& reader, const std::string& name, const Field& input) {
  input.allow_only({"file", "scale", "column", "channel", "dt"});
  const bool has_scale = for_this_file(reader, name, input, "scale").has_value();
  LoadedRecord record = reader.records.from_file(chosen(reader, name, input.at("file")),
                                                 read_selection(reader, name, input));
  const Builder& builder = reader.scope.builder();
  for (const Diagnostic& own : record.diagnostics) builder.warn(own.code, own.message);
  if (!has_scale && record.unit == "g") {
    builder.warn(
        "record-in-g", {input.path()},
        R"(the record is in g, and there is no "scale". Give 9.81 for metres and seconds, or 1 to keep g.)");
  } else if (!has_scale && !record.unit.empty() && record.unit != "m/s^2") {
    builder.warn("record-units", {input.path()},
                 fmt::format(R"(the record is in {}, and there is no "scale". Give the factor to )"
                             R"(the model's unit, or 1 if that is the same.)",
                             record.unit));
  }
  return record;
}

// A scale that divides by a measure of the record itself takes its unit out.
void warn_of_mixed_units(ModelReader& reader, const std::string& name, const Field& input,
                         const std::string& unit, const Measured& measured) {
  const auto scale = input.find("scale");
  if (unit.empty() || (scale && scale->is_list())) return;
  const std::string& file = chosen(reader, name, input.at("file")).text();
  const auto& [first_file, first_unit] = reader.records.first_unit(name, file, unit);
  const Expr scaled = reader.scope.table().value(name, 0).value_or(Expr());
  const auto is_size = [&](int leaf) { return measured.contains({name, leaf}); };
  if (unit == first_unit ||
      std::ranges::any_of(expr::leaves({&scaled, 1}, expr::Op::Parameter), is_size))
    return;
  reader.scope.builder().warn(
      "record-units", {input.path()},
      fmt::format(R"({} is in {} and {} is in {}, but they have one "scale". Give a list with a )"
                  R"(scale for each file.)",
                  quote(first_file), first_unit, quote(file), unit));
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
  input.allow_only({"file", "scale", "column", "channel", "values", "t", "dt", "filter", "S0",
                    "omega", "zeta", "omega2", "zeta2", "second_stage", "envelope"});
  input.fail(R"(an input is a record or filtered noise. Give only one of these: a "file", )"
             R"(a list of "values" with "t" or "dt", or a "filter".)");
}

double pseudo_acceleration(const model::Builder& builder, const expr::Signal& signal,
                           const expr::Syntax& call, expr::Lowering& lowering) {
  const double period = lowering.fixed_number(call.parts[1]);
  const double damping = lowering.fixed_number(call.parts[2]);
  if (!(period >= 1e-12 && period <= 1e12)) {
    throw expr::ExpressionError{
        call.parts[1].offset,
        fmt::format("a period of {} is not possible. Give a positive one.", period)};
  }
  if (!(damping >= 0 && damping < 1)) {
    throw expr::ExpressionError{
        call.parts[2].offset,
        fmt::format("a damping ratio of {} is not possible. Give one from 0 to below 1, such as "
                    "0.05 for 5%.",
                    damping)};
  }
  const auto peak = [&](bool between_samples) {
    return records::pseudo_accelerations(signal.times(), signal.values(),
                                         {{period}, damping, between_samples})[0];
  };
  const double at_samples = peak(false);
  if (peak(true) > 1.05 * at_samples) {
    builder.warn(
        "unresolved-period", {"model.inputs." + call.parts[0].text},
        fmt::format("psa takes its peak at the samples, and at a period of {:.3g} the true peak of "
                    "a record is over 5% higher. \"spectrum\" gives that with `between_samples`.",
                    period));
  }
  return at_samples;
}

// Functions of a record before its scale.
void add_measures(Scope& scope, const Signals& signals, const std::shared_ptr<Measured>& measured) {
  for (const std::string name : {"duration", "peak", "psa"}) {
    scope.table().add_function(name, [&scope, signals, name, measured](const expr::Syntax& call,
                                                                       expr::Lowering& lowering) {
      const bool is_psa = name == "psa";
      expr::Lowering::require_arguments(call, is_psa ? 3 : 1,
                                        name + (is_psa ? "(input, period, damping)" : "(input)"));
      const expr::Syntax& input = call.parts[0];
      const auto found = signals.find(input.text);
      if (found == signals.end() || input.kind != expr::Syntax::Kind::Name) {
        throw expr::ExpressionError{
            input.offset,
            fmt::format("only an input that is a record has a {}. Name one, or give a number.",
                        name)};
      }
      const expr::Signal& signal = *found->second;
      if (name == "duration") return scope.builder().run_time_value(signal.end());
      const Expr size = scope.builder().run_time_value(
          is_psa ? pseudo_acceleration(scope.builder(), signal, call, lowering) : signal.peak());
      measured->emplace(input.text, size.index());
      return size;
    });
  }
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
  std::map<std::string, std::string> units;
  for (const std::string& name : names) {
    const Field input = inputs.at(name);
    require_name(name, input);
    const InputForm form = input_form(input);
    if (form == InputForm::Filter) {
      scope.table().declare(name, input, NameTable::Kind::Input,
                            [&scope, name, input] { return read_filter(scope, name, input); });
    } else if (form == InputForm::File) {
      const LoadedRecord record = read_record_file(reader, name, input);
      signals[name] = record.signal;
      units[name] = record.unit;
      declare_record(reader, name, input, chosen(reader, name, input.at("file")), signals[name]);
    } else {
      input.allow_only({"values", "t", "dt", "scale"});
      signals[name] = reader.records.from_lists(input);
      declare_record(reader, name, input, input, signals[name]);
    }
  }
  const auto measured = std::make_shared<Measured>();
  add_measures(scope, signals, measured);
  // Now, so that the model knows whether it has noise.
  for (const std::string& name : names) {
    const Expr value = scope.table().value(name, 0).value_or(Expr());
    if (value.op() != expr::Op::Record) scope.builder().add_label(value, name);
  }
  for (const auto& [name, unit] : units)
    warn_of_mixed_units(reader, name, inputs.at(name), unit, *measured);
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
