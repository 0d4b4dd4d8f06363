// The "laws" of a model.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "host/study/scope.hpp"

namespace stiction::study {

// Unless `project_initial`, the initial values are required to lie within their walls.
void read_laws(Scope& scope, const Field& laws, bool project_initial);

using NamesInUse = std::set<std::string>;

// Those of the laws, contacts and constraints so far.
NamesInUse names_in_use(const model::Model& model);

// The "name" by which one is observed, or "". Those that one entry gives may share it, so `earlier`
// has the names from before that entry.
std::string read_observed_name(Scope& scope, const Field& field, const Locals& locals,
                               const NamesInUse& earlier);

// Such as "box on x, lower 0", with those of the `keys` that `field` has.
std::string describe_term(const model::Model& model, const std::string& lead,
                          const expr::Vector& subjects, const Field& field,
                          const std::vector<std::string>& keys);

}  // namespace stiction::study
