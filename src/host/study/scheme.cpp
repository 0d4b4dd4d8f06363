#include "host/study/scheme.hpp"

#include <string>
#include <vector>

#include "host/schemes/registry.hpp"
#include "host/study/constraints.hpp"
#include "host/study/tableau.hpp"

namespace stiction::study {

using namespace model;

namespace {

using schemes::Scheme;

std::vector<std::string> keys_of(Scheme::Option option) {
  switch (option) {
    case Scheme::Option::Metric: return {"metric", "name"};
    case Scheme::Option::Map: return {"map", "name"};
    case Scheme::Option::Tableau: return {"a", "b", "c", "name"};
    default: return {"name"};
  }
}

const Scheme& chosen_scheme(const Model& model, const std::optional<Field>& given) {
  const std::vector<const Scheme*> fitting = schemes::schemes_for(model);
  if (!given) return *fitting.front();
  const Field name = given->is_object() ? given->at("name") : *given;
  schemes::refuse_foreign_scheme(model, name.text(), name.place());
  std::vector<std::string> names;
  for (const Scheme* row : fitting) names.push_back(row->name);
  const Scheme& scheme = *fitting[name.choice(names)];
  if (given->is_object()) given->allow_only(keys_of(scheme.option));
  return scheme;
}

schemes::Options read_options(Scope& scope, const Scheme& scheme, const Field& given) {
  schemes::Options options;
  if (scheme.option == Scheme::Option::Tableau) options.tableau = read_tableau(scope, given);
  if (!given.is_object()) return options;
  if (const auto metric = given.find("metric")) options.metric = read_metric(scope, *metric);
  if (const auto map = given.find("map")) {
    options.map = static_cast<schemes::Options::Map>(map->choice({"cayley", "exp"}));
  }
  return options;
}

}  // namespace

Stepper read_scheme(Scope& scope, const std::optional<Field>& given, const Field& parent) {
  const Scheme& scheme = chosen_scheme(scope.model(), given);
  schemes::Request request{scope.builder(), given.value_or(parent).place()};
  if (scheme.require_fit != nullptr) scheme.require_fit(scope.model(), scheme.name, request.place);
  if (given) request.options = read_options(scope, scheme, *given);
  return make_stepper(scheme, request);
}

}  // namespace stiction::study
