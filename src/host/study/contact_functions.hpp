// The functions that observe contacts and friction by their names.
#pragma once

#include <map>
#include <string>

#include "host/study/scope.hpp"

namespace stiction::study {

struct NamedValue {
  std::string name;
  expr::Expr value;
};

// The value that `call` names. Those of one name, as a loop gives them, are joined by `join`.
expr::Expr value_named(const std::vector<NamedValue>& all, const std::string& kind,
                       expr::Expr (*join)(expr::Expr, expr::Expr), const expr::Syntax& call,
                       expr::Lowering& lowering);

// impacts, normal_force and stuck.
void add_contact_functions(Scope& scope);

// What the contacts and frictions of that name under "moreau" added to each velocity in the last
// step. With no name, it is of all of them.
std::map<std::size_t, expr::Expr> contact_reactions(const model::Model& model,
                                                    const std::optional<std::string>& name);

}  // namespace stiction::study
