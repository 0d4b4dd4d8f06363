#include "host/model/law_sums.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/support/place.hpp"
#include "host/support/text.hpp"

namespace stiction::model {
namespace {

using expr::Op;
using When = Requirement::When;

void refuse_inexact_sum(const Model& model, std::size_t state, const std::vector<Law*>& laws) {
  const Law& first = *laws[0];
  const Law& second = *laws[1];
  if (first.on.size() == 1 && second.is_box) return;
  throw InputError(
      second.place,
      fmt::format("{} already has a law ({}), and the two cannot be solved exactly as a sum. "
                  "Only a box may share a variable, and only with a law on that one variable. Join "
                  "the two in one graph "
                  "or polyhedron.",
                  quote(model.symbols.states[state]), first.description));
}

// The kernel needs the walls around a monotone function, and only within them need it rise.
void confine_function(Builder& builder, Law& law, Expr lower, Expr upper) {
  const Arguments arguments = builder.model().arguments();
  law.coefficients.insert(law.coefficients.end(), {lower, upper});
  const auto value_near = [&](Expr point) {
    const Expr inside = call(Op::Min, call(Op::Max, point, lower), upper);
    return expr::substitute({law.function.data(), 1}, [&](Expr node) {
      return node.op() == Op::Argument ? std::optional(inside) : std::nullopt;
    })[0];
  };
  const Expr left = value_near(arguments.probe(0));
  const Expr right = value_near(arguments.probe(1));
  const Expr rounding = 1e-12 * (call(Op::Abs, left) + call(Op::Abs, arguments.probe(0)));
  builder.require(
      negation(right < left - rounding), within(law.place, "function"),
      "the function must be increasing (monotone), but it falls near {value}. Move the falling "
      "part to the equation, or add a box that keeps the variable where the function increases.",
      arguments.probe(1), When::ForRisingProbes);
}

// All the walls on one variable, as one interval. Gives the start, moved into it.
Expr combine_walls(Builder& builder, std::size_t state, const std::vector<Law*>& laws,
                   bool project_initial) {
  const Model& model = builder.model();
  Expr lower = model.constant(-infinity);
  Expr upper = model.constant(infinity);
  const Expr start = model.dynamics.initial[state];
  for (Law* law : laws) {
    law->shares_its_variable = laws.size() > 1;
    if (law->lower) lower = lower.is(-infinity) ? *law->lower : call(Op::Max, lower, *law->lower);
    if (law->upper) upper = upper.is(infinity) ? *law->upper : call(Op::Min, upper, *law->upper);
  }
  if (!laws[0]->function.empty()) confine_function(builder, *laws[0], lower, upper);
  if (lower.is(-infinity) && upper.is(infinity)) return start;

  const Place& place = laws.back()->place;
  const std::string name = quote(model.symbols.states[state]);
  builder.require(lower <= upper, place,
                  fmt::format("the lower wall of {} lies above its upper wall, which "
                              "leaves no room. Check \"lower\" and \"upper\".",
                              name),
                  lower);
  const Expr inside =
      model.at_start(call(Op::Min, call(Op::Max, model.state(state), lower), upper));
  if (!project_initial) {
    builder.require(
        call(Op::Abs, inside - start) <= builder.rounding() * call(Op::Abs, inside), place,
        fmt::format("the initial value of {} lies outside its walls. Change \"initial\", or set "
                    "\"project_initial\": true.",
                    name),
        start, When::AtStart);
  }
  return inside;
}

}  // namespace

void combine_laws(Builder& builder, bool project_initial) {
  const Model& model = builder.model();
  std::vector<Law>& laws = builder.laws();
  std::stable_partition(laws.begin(), laws.end(), [](const Law& law) { return !law.is_box; });

  std::vector<std::vector<Law*>> laws_on(model.symbols.states.size());
  for (Law& law : laws) {
    for (const std::size_t state : law.on) laws_on[state].push_back(&law);
  }
  Vector start = model.dynamics.initial;
  for (std::size_t state = 0; state < laws_on.size(); ++state) {
    if (laws_on[state].size() > 1) refuse_inexact_sum(model, state, laws_on[state]);
    if (!laws_on[state].empty()) {
      start[state] = combine_walls(builder, state, laws_on[state], project_initial);
    }
  }
  builder.start() = start;
}

}  // namespace stiction::model
