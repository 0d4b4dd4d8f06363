#include "host/study/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

Expr make_parameter(ModelReader& reader, const Entry& entry) {
  Builder& builder = reader.scope.builder();
  if (const Axis* axis = reader.sweep.find(entry.name);
      axis != nullptr && axis->kind == Axis::Kind::Parameter) {
    return builder.add_parameter({entry.name, axis->value(reader.point), true});
  }
  if (entry.value.is_list()) {
    entry.value.fail_type(R"(one number or expression, and list several under "sweep")");
  }
  Expr value =
      reader.draws.expression("parameter " + entry.name, entry.value, on::path, entry.locals);
  if (value.is_constant()) {
    value = builder.add_parameter({entry.name, value.value()});
  } else if (value.op() != expr::Op::Parameter) {
    builder.add_label(value, entry.name);
  }
  builder.require(equal(value, value), entry.value.place(),
                  "a parameter must be a number. Check its roots, logarithms and divisors.", value,
                  Requirement::When::AtStart);
  return value;
}

}  // namespace

// Plain names come first, because the range of an index may use them.
void read_parameters(ModelReader& reader, const Field& parameters,
                     const std::optional<Field>& overrides) {
  NameTable& table = reader.scope.table();
  std::vector<std::string> keys = parameters.keys();
  std::stable_partition(keys.begin(), keys.end(), expr::is_name);
  for (const std::string& key : keys) {
    for (Entry& entry : reader.scope.expand_key(parameters, key)) {
      if (const auto own = overrides ? overrides->find(entry.name) : std::nullopt) {
        entry.value = *own;
      }
      table.declare(entry.name, entry.value, NameTable::Kind::Parameter, [&reader, entry] {
        return reader.perturbations.perturbed(entry.name, make_parameter(reader, entry));
      });
    }
  }
  if (!overrides) return;
  for (const std::string& name : overrides->keys()) {
    if (table.is_parameter(name)) continue;
    overrides->at(name).fail(fmt::format("{} is not a parameter of the model. {}", quote(name),
                                         suggestion(name, table.parameter_names())));
  }
}

}  // namespace stiction::study
