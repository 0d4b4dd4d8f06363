// Conditions on a model, which are checked once its sweep and its grid are known.
#pragma once

#include <string>
#include <vector>

#include "host/model/stepper.hpp"
#include "stiction/error.hpp"

namespace stiction::model {

// Something that must hold for the model to make sense. The host refuses a study in which it finds
// one broken; where it depends on the path, the kernel checks too, and fails that path.
struct Requirement {
  enum class When {
    EveryStep,
    AtStart,
    ForRisingProbes,  // Arguments::probe 0 < 1; on the host alone
  };

  Expr holds;
  Place place;
  // With its remedy. It may say where the offending value goes, as {value} or {percent}.
  std::string rule;
  Expr shown;
  When when = When::EveryStep;

  // Whether the kernel must check it too, because the host cannot see every case.
  [[nodiscard]] bool needs_guard() const {
    return when != When::ForRisingProbes && !holds.depends_only_on(on::point);
  }
};

// The same, but a breach only draws a warning, and only the host looks for one.
struct Recommendation {
  std::string code;
  Requirement condition;
  std::vector<DriftRule> applies_to = {};  // none for every scheme
};

}  // namespace stiction::model
