#include "host/checks/gaps.hpp"

#include "host/checks/discontinuity.hpp"

namespace stiction::checks {

void refuse_jumping_gaps(const model::Model& model, const model::Grid& grid,
                         const model::Sweep& sweep) {
  const auto moves = [](expr::Expr side) {
    return side.depends_on(expr::on::state | expr::on::time);
  };
  for (const model::Contact& contact : model.dynamics.contacts) {
    if (!find_discontinuity(model, grid, sweep, contact.gap, moves)) continue;
    throw InputError(contact.place,
                     "this gap jumps, and would move a body with it in no time. Write a step or "
                     "an edge as a smooth function, such as tanh.");
  }
}

}  // namespace stiction::checks
