#include "host/study/types/registry.hpp"

#include <fmt/core.h>

#include <utility>

#include "host/study/types/chain.hpp"
#include "host/study/types/mechanical.hpp"
#include "host/study/types/prandtl.hpp"
#include "host/study/types/rigid_bodies.hpp"
#include "host/study/types/sde.hpp"

namespace stiction::study {

using namespace model;

const TypeReader& type_of(const Field& model) {
  static const std::vector<TypeReader> types{
      {ModelType::Sde,
       {"equations", "calculus", "laws", "constraints", "metric", "events"},
       read_sde},
      {ModelType::Mechanical,
       {"coordinates", "mass", "potential", "forces", "damping", "stochastic_potentials",
        "temperature", "equations", "laws", "constraints", "surface_friction", "contacts", "events",
        "stiffness", "rayleigh", "springs"},
       read_mechanical,
       finish_mechanical},
      {ModelType::RigidBodies,
       {"bodies", "potential", "stochastic_potentials", "temperature"},
       read_rigid_bodies,
       finish_rigid_bodies,
       upright_bodies},
      {ModelType::Prandtl,
       {"mass", "stiffness", "cubic", "damping", "force", "noise", "elements"},
       read_prandtl,
       finish_prandtl},
      {ModelType::Chain,
       {"stiffness", "thresholds", "masses", "forces", "noise", "end"},
       read_chain},
  };
  std::vector<std::string> names;
  for (const TypeReader& type : types) names.emplace_back(name_of(type.type));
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

}  // namespace stiction::study
