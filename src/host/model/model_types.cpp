#include "host/model/model_types.hpp"

#include <fmt/core.h>

#include <utility>

#include "host/model/equations.hpp"
#include "host/model/geometry/constraints.hpp"
#include "host/model/initial.hpp"
#include "host/model/inputs.hpp"
#include "host/model/laws.hpp"
#include "host/model/mechanics/mechanical.hpp"
#include "host/model/mechanics/rigid_bodies.hpp"
#include "host/model/structures/chain.hpp"
#include "host/model/structures/prandtl.hpp"

namespace stiction::model {
namespace {

struct ModelType {
  std::string name;
  std::vector<std::string> keys;

  // Declares the variables and the noises, and fills in the equations.
  void (*read)(Scope& scope, const Field& model);

  // What is left to do once the initial values and the laws are known.
  void (*finish)(Scope& scope, const Field& model, bool project_initial) = nullptr;
};

void read_sde(Scope& scope, const Field& model) {
  if (const auto calculus = model.find("calculus")) {
    scope.model().equations.calculus =
        static_cast<Calculus>(calculus->choice({"ito", "stratonovich"}));
  }
  declare_variables(scope, model.at("equations"));
  read_equations(scope, model.at("equations"));
  read_constraints(scope, model);
}

const ModelType& type_of(const Field& model) {
  static const std::vector<ModelType> types{
      {"sde", {"equations", "calculus", "laws", "constraints", "metric"}, read_sde},
      {"mechanical",
       {"coordinates", "mass", "potential", "forces", "damping", "stochastic_potentials",
        "temperature", "equations", "laws", "constraints", "surface_friction"},
       read_mechanical,
       finish_mechanical},
      {"rigid-bodies",
       {"bodies", "potential", "stochastic_potentials", "temperature"},
       read_rigid_bodies,
       finish_rigid_bodies},
      {"prandtl",
       {"mass", "stiffness", "cubic", "damping", "force", "noise", "elements"},
       read_prandtl,
       finish_prandtl},
      {"chain",
       {"stiffness", "thresholds", "masses", "forces", "noise", "end"},
       read_chain,
       finish_chain},
  };
  std::vector<std::string> names;
  for (const ModelType& type : types) names.push_back(type.name);
  const auto type = model.find("type");
  for (const auto& [key, name] :
       {std::pair("coordinates", "mechanical"), std::pair("bodies", "rigid-bodies"),
        std::pair("elements", "prandtl"), std::pair("thresholds", "chain")}) {
    if (!type && model.find(key)) {
      model.fail(
          fmt::format(R"(without a "type" this is an "sde" model. Add "type": "{}".)", name));
    }
  }
  return types[type ? type->choice(names) : 0];
}

}  // namespace

void read_names(Scope& scope, const Field& model) {
  const ModelType& type = type_of(model);
  std::vector<std::string> keys{"type",   "parameters", "overrides",      "define",
                                "inputs", "initial",    "project_initial"};
  keys.insert(keys.end(), type.keys.begin(), type.keys.end());
  model.allow_only(keys);

  if (model.find("parameters") || model.find("overrides")) {
    scope.read_parameters(model.at("parameters"), model.find("overrides"));
  }
  if (const auto definitions = model.find("define")) scope.read_definitions(*definitions);
  if (const auto inputs = model.find("inputs")) read_inputs(scope, *inputs);
}

void read_model(Scope& scope, const Field& model) {
  const ModelType& type = type_of(model);
  scope.model().type = type.name;
  read_names(scope, model);
  type.read(scope, model);
  scope.close_noises();
  read_initial(scope, model.find("initial"));
  const auto project = model.find("project_initial");
  const bool project_initial = project && project->flag();
  if (const auto laws = model.find("laws")) read_laws(scope, *laws, project_initial);
  finish_constraints(scope, project_initial);
  if (type.finish != nullptr) type.finish(scope, model, project_initial);
}

}  // namespace stiction::model
