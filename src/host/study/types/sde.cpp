#include "host/study/types/sde.hpp"

#include "host/study/constraints.hpp"
#include "host/study/equations.hpp"

namespace stiction::study {

using namespace model;

void read_sde(Scope& scope, const Field& model) {
  if (const auto calculus = model.find("calculus")) {
    scope.builder().dynamics().calculus =
        static_cast<Calculus>(calculus->choice({"ito", "stratonovich"}));
  }
  declare_variables(scope, model.at("equations"));
  read_equations(scope, model.at("equations"));
  read_constraints(scope, model);
}

}  // namespace stiction::study
