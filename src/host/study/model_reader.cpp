#include "host/study/model_reader.hpp"

#include <string>
#include <vector>

#include "host/model/constrained_start.hpp"
#include "host/study/definitions.hpp"
#include "host/study/events.hpp"
#include "host/study/initial.hpp"
#include "host/study/inputs.hpp"
#include "host/study/laws.hpp"
#include "host/study/parameters.hpp"
#include "host/study/types/registry.hpp"

namespace stiction::study {

using namespace model;

void read_names(ModelReader& reader, const Field& model) {
  const TypeReader& type = type_of(model);
  std::vector<std::string> keys{"type",   "parameters", "overrides",      "define",
                                "inputs", "initial",    "project_initial"};
  keys.insert(keys.end(), type.keys.begin(), type.keys.end());
  model.allow_only(keys);

  if (model.find("parameters") || model.find("overrides")) {
    read_parameters(reader, model.at("parameters"), model.find("overrides"));
  }
  if (const auto definitions = model.find("define")) read_definitions(reader.scope, *definitions);
  if (const auto inputs = model.find("inputs")) read_inputs(reader, *inputs);
}

void read_model(ModelReader& reader, const Field& model) {
  Scope& scope = reader.scope;
  Builder& builder = scope.builder();
  const Model& built = builder.model();
  const TypeReader& type = type_of(model);
  read_names(reader, model);

  builder.begin_equations(type.type);
  type.read(scope, model);
  builder.end_equations();

  read_initial(reader, model.find("initial"),
               type.default_start != nullptr
                   ? type.default_start(built)
                   : Vector(built.symbols.states.size(), built.constant(0)));

  const auto project = model.find("project_initial");
  const bool project_initial = project && project->flag();
  if (const auto laws = model.find("laws")) read_laws(scope, *laws, project_initial);
  constrain_start(builder, project_initial);
  if (type.finish != nullptr) type.finish(scope, model, project_initial);
  read_events(reader, model);
}

}  // namespace stiction::study
