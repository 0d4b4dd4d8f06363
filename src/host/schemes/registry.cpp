#include "host/schemes/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host/schemes/constrained.hpp"
#include "host/schemes/higher_order.hpp"
#include "host/schemes/mechanical.hpp"
#include "host/schemes/moreau.hpp"
#include "host/schemes/newmark.hpp"
#include "host/schemes/runge_kutta.hpp"
#include "host/schemes/stability.hpp"
#include "host/schemes/stochastic.hpp"
#include "host/support/text.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

constexpr std::array family_names{
    "an sde model without constraints",
    "an sde model with constraints",
    "a mechanical model without constraints",
    "a mechanical model with constraints",
    "a model with surface_friction",
    "rigid bodies",
    "a model with contacts, or with friction that couples velocities"};

Family family_of(const Model& model) {
  if (!model.dynamics.mechanics)
    return model.dynamics.constraints.empty() ? Family::Sde : Family::ConstrainedSde;
  if (model.dynamics.type == ModelType::RigidBodies) return Family::Bodies;
  if (model.dynamics.needs_moreau()) return Family::Contacts;
  const auto& friction = model.dynamics.mechanics->surface_friction;
  if (friction && !friction->is(0)) return Family::Sliding;
  return model.dynamics.constraints.empty() ? Family::Mechanical : Family::ConstrainedMechanical;
}

Scheme projection(std::string name, KernelPart kernel, Prepare* prepare) {
  return {std::move(name), {Family::ConstrainedSde}, std::move(kernel),
          prepare,         DriftRule::Other,         Scheme::Option::Metric};
}

Scheme rigid(std::string name, KernelPart kernel, Prepare* prepare) {
  return {std::move(name), {Family::Bodies}, std::move(kernel),
          prepare,         DriftRule::Other, Scheme::Option::Map};
}

Scheme runge_kutta(std::string name, Scheme::Option option = Scheme::Option::None) {
  return {std::move(name),
          {Family::Sde, Family::Mechanical},
          {},
          prepare_runge_kutta,
          DriftRule::Other,
          option,
          require_plain_equations};
}

// Each family's default comes first, but a structure's is newmark.
const std::vector<Scheme>& all_schemes() {
  using enum Family;
  using enum DriftRule;
  using Option = Scheme::Option;
  static const std::vector<Scheme> table{
      {"euler", {Sde}, scheme_kernel("euler", "Euler"), prepare_euler, ExplicitEuler},
      {"milstein", {Sde}, scheme_kernel("milstein", "Milstein"), prepare_milstein, ExplicitEuler},
      {"heun", {Sde}, scheme_kernel("heun", "Heun"), prepare_heun, Heun},
      {"implicit-euler", {Sde}, {}, prepare_implicit_euler, ImplicitEuler},
      {"srk", {Sde}, scheme_kernel("euler", "Euler"), prepare_srk},
      {"weak2", {Sde}, scheme_kernel("euler", "Euler"), prepare_weak2},
      {"tamed-euler", {Sde}, scheme_kernel("euler", "Euler"), prepare_tamed_euler, ExplicitEuler},
      {"exponential", {Sde}, scheme_kernel("exponential", "Exponential"), prepare_exponential},
      projection("project-old-normal", scheme_kernel("projected_euler", "ProjectOldNormal"),
                 prepare_project_old_normal),
      projection("project-nearest", scheme_kernel("projected_euler", "ProjectNearest"),
                 prepare_project_nearest),
      projection("project-predicted-normal",
                 scheme_kernel("projected_euler", "ProjectPredictedNormal"),
                 prepare_project_predicted_normal),
      projection("project-heun", scheme_kernel("projected_heun", "ProjectedHeun"),
                 prepare_project_heun),
      projection("tangent-euler", scheme_kernel("tangent_euler", "TangentEuler"),
                 prepare_tangent_euler),
      {"variational-euler",
       {Mechanical, ConstrainedMechanical},
       scheme_kernel("variational_euler", "VariationalEuler"),
       prepare_variational_euler},
      {"baoab",
       {Mechanical, ConstrainedMechanical},
       scheme_kernel("baoab", "Baoab"),
       prepare_baoab},
      {"euler",
       {Mechanical},
       scheme_kernel("euler", "Euler"),
       prepare_mechanical_euler,
       ExplicitEuler},
      {"implicit-euler",
       {Mechanical},
       scheme_kernel("mechanical_implicit_euler", "MechanicalImplicitEuler"),
       prepare_mechanical_implicit_euler,
       ImplicitEuler},
      {"geodesic",
       {ConstrainedMechanical, Sliding},
       scheme_kernel("geodesic", "Geodesic"),
       prepare_geodesic,
       Other,
       Option::None,
       require_point_on_surface},
      {"moreau", {Contacts, Mechanical}, scheme_kernel("moreau", "Moreau"), prepare_moreau},
      {"newmark",
       {Mechanical},
       scheme_kernel("newmark", "Newmark"),
       prepare_newmark,
       Other,
       Option::None,
       require_no_laws},
      rigid("variational-euler", scheme_kernel("rigid_variational_euler", "RigidVariationalEuler"),
            prepare_rigid_variational_euler),
      rigid("splitting", scheme_kernel("rigid_splitting", "RigidSplitting"),
            prepare_rigid_splitting),
      {"heun", {Mechanical}, {}, prepare_runge_kutta, Heun, Option::None, require_plain_equations},
      runge_kutta("runge"),
      runge_kutta("heun3"),
      runge_kutta("rk4"),
      runge_kutta("rk38"),
      runge_kutta("implicit-midpoint"),
      runge_kutta("trapezoid"),
      runge_kutta("gauss4"),
      runge_kutta("runge-kutta", Option::Tableau),
  };
  return table;
}

const char* why_not(Family family, const std::string& name) {
  const bool is_free = std::any_of(
      all_schemes().begin(), all_schemes().end(),
      [&](const Scheme& row) { return row.name == name && row.families[0] == Family::Sde; });
  if (!is_free || family == Family::Sde || family == Family::Mechanical ||
      family == Family::Contacts)
    return "";
  return family == Family::Bodies ? ", because its steps would leave the rotations"
                                  : ", because its steps would leave the surface";
}

}  // namespace

std::vector<const Scheme*> schemes_for(const Model& model) {
  std::vector<const Scheme*> fitting;
  for (const Scheme& row : all_schemes()) {
    if (std::ranges::count(row.families, family_of(model)) > 0) fitting.push_back(&row);
  }
  const auto& mechanics = model.dynamics.mechanics;
  if (mechanics && mechanics->is_structure() && model.dynamics.laws.empty() && !mechanics->has_bath)
    std::stable_partition(fitting.begin(), fitting.end(),
                          [](const Scheme* row) { return row->name == "newmark"; });
  return fitting;
}

void refuse_foreign_scheme(const Model& model, const std::string& name, const Place& place) {
  std::vector<std::string> names;
  for (const Scheme* row : schemes_for(model)) names.push_back(row->name);
  if (std::ranges::count(names, name) > 0 ||
      std::ranges::count(all_schemes(), name, &Scheme::name) == 0)
    return;
  const Family family = family_of(model);
  throw InputError(place, fmt::format("{} does not apply to {}{}. Choose {}.", quote(name),
                                      family == Family::Sde && model.dynamics.type != ModelType::Sde
                                          ? fmt::format("a {} model", name_of(model.dynamics.type))
                                          : family_names.at(static_cast<std::size_t>(family)),
                                      why_not(family, name), listed(names, "or")));
}

Stepper make_stepper(const Scheme& scheme, const Request& request) {
  Stepper stepper{.name = scheme.name, .kernel = scheme.kernel, .drift_rule = scheme.drift_rule};
  scheme.prepare(request, stepper);
  if (scheme.prepare != prepare_newmark) check_springs(request, stepper);
  return stepper;
}

}  // namespace stiction::schemes
