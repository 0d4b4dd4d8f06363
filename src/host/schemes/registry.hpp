// The table of schemes. Adding one takes a file in src/kernels/schemes, a row here, and a test.
#pragma once

#include <string>
#include <vector>

#include "host/model/constraint_frame.hpp"
#include "host/schemes/request.hpp"

namespace stiction::schemes {

// Which schemes apply to a model depends on this.
enum class Family {
  Sde,
  ConstrainedSde,
  Mechanical,
  ConstrainedMechanical,
  Sliding,
  Bodies,
  Contacts
};

struct Scheme {
  // The member of Options that it takes.
  enum class Option { None, Metric, Map, Tableau };

  std::string name;
  std::vector<Family> families;
  model::KernelPart kernel;  // none where a tableau chooses it
  Prepare* prepare;
  model::DriftRule drift_rule = model::DriftRule::Other;
  Option option = Option::None;
  RequireFit* require_fit = nullptr;  // which is asked before the option is read
};

// Those of the model's family. The first is its default.
std::vector<const Scheme*> schemes_for(const model::Model& model);

// Throws InputError at `place` if `name` is a scheme, but only of other families.
void refuse_foreign_scheme(const model::Model& model, const std::string& name, const Place& place);

model::Stepper make_stepper(const Scheme& scheme, const Request& request);

}  // namespace stiction::schemes
