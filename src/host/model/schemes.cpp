#include "host/model/schemes.hpp"

#include "host/model/equations.hpp"
#include "host/model/mechanics/steppers.hpp"

namespace stiction::model {
namespace {

struct Scheme {
  std::string model_type;
  std::string name;
  std::vector<std::string> options;
  KernelPart kernel;

  // Adds the model's functions that the kernel calls, or refuses a model that it cannot handle.
  void (*prepare)(Scope& scope, const Field& scheme, Stepper& stepper);
};

void prepare_euler(Scope& scope, const Field& /*scheme*/, Stepper& stepper) {
  stepper.routines = {{"increment", increments(scope.model(), Calculus::Ito)}};
}

KernelPart kernel(const char* type, const std::string& file) {
  return {type, "kernels/schemes/" + file + ".hpp"};
}

// Each type's default comes first.
const std::vector<Scheme>& schemes() {
  static const std::vector<Scheme> table{
      {"sde", "euler", {}, kernel("Euler", "euler"), prepare_euler},
      {"mechanical",
       "variational-euler",
       {},
       kernel("VariationalEuler", "variational_euler"),
       prepare_variational_euler},
      {"mechanical", "baoab", {}, kernel("Baoab", "baoab"), prepare_baoab},
      {"mechanical", "euler", {}, kernel("Euler", "euler"), prepare_mechanical_euler},
      {"mechanical",
       "implicit-euler",
       {},
       kernel("MechanicalImplicitEuler", "mechanical_implicit_euler"),
       prepare_mechanical_implicit_euler},
      {"rigid-bodies",
       "variational-euler",
       {"map"},
       kernel("RigidVariationalEuler", "rigid_variational_euler"),
       prepare_rigid_variational_euler},
      {"rigid-bodies",
       "splitting",
       {"map"},
       kernel("RigidSplitting", "rigid_splitting"),
       prepare_rigid_splitting},
  };
  return table;
}

}  // namespace

Stepper read_scheme(Scope& scope, const std::optional<Field>& scheme, const Field& study) {
  std::vector<const Scheme*> fitting;
  std::vector<std::string> names;
  for (const Scheme& row : schemes()) {
    if (row.model_type != scope.model().type) continue;
    fitting.push_back(&row);
    names.push_back(row.name);
  }
  const Scheme* row = fitting.front();
  if (scheme && scheme->is_object()) {
    row = fitting[scheme->at("name").choice(names)];
    std::vector<std::string> keys = row->options;
    keys.emplace_back("name");
    scheme->allow_only(keys);
  } else if (scheme) {
    row = fitting[scheme->choice(names)];
  }
  Stepper stepper{row->name, row->kernel};
  row->prepare(scope, scheme.value_or(study), stepper);
  return stepper;
}

}  // namespace stiction::model
