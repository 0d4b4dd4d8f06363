#include "host/study/contacts.hpp"

#include <fmt/core.h>

#include "host/expr/evaluate.hpp"
#include "host/expr/pieces.hpp"
#include "host/expr/smoothness.hpp"
#include "host/study/friction.hpp"
#include "host/study/laws.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

void require_sound_gap(Builder& builder, const Field& field, Expr gap) {
  const Model& model = builder.model();
  const std::vector<int> states = expr::leaves({&gap, 1}, expr::Op::State);
  if (gap.depends_on(on::filters)) {
    field.fail(
        "a gap cannot read a filtered input, whose rate is not known. Write the model in the "
        "frame that the input moves.");
  }
  if (is_condition(gap.op())) {
    field.fail("a gap is a distance, and not a condition. For x >= wall, write x - wall.");
  }
  if (states.empty()) field.fail("this gap reads no coordinate. Give one such as x - wall.");
  if (const auto last = static_cast<std::size_t>(states.back());
      last >= model.dynamics.mechanics->size()) {
    field.fail(fmt::format(
        "a gap depends on the coordinates and the time, but this one reads {}. Remove it.",
        quote(model.symbols.states[last])));
  }
  builder.require(
      model.at_start(either(gap >= 0.0, gap >= -builder.rounding() * size_of_terms(gap))),
      field.place(),
      "the gap starts at {value}, inside its obstacle. Change \"initial\", so that it is "
      "0 or more: no gap is projected.",
      model.at_start(gap), Requirement::When::AtStart);
}

// In a corner the normal jumps, and one row would take its rate from one face and push along the
// other, which adds energy.
std::vector<expr::Piece> faces_of(Builder& builder, const Field& field, Expr gap) {
  const Model& model = builder.model();
  const auto sign_of = [&](Expr factor) {
    if (!factor.depends_only_on(on::path)) return 0;
    const double value = expr::evaluate(
        factor, {.parameters = model.parameter_values(), .draws = model.median_draws()});
    builder.require((value < 0 ? -factor : factor) >= 0.0, field.place(),
                    "a factor of abs, min or max in a gap must keep its sign, but is {value}. "
                    "Write each face as a contact of its own.",
                    factor, Requirement::When::AtStart);
    return value < 0 ? -1 : 1;
  };
  return expr::pieces_of(
      gap, [](Expr part) { return part.depends_on(on::state); }, sign_of, limits::contact_rows);
}

void read_contact(Scope& scope, const Field& field, const expr::Piece& face, const Locals& locals,
                  const std::string& name) {
  Builder& builder = scope.builder();
  const Expr gap = face.value;
  // The kink of abs(a - b) - d lies inside the obstacle.
  if (!expr::is_smooth({face.convex_abs ? face.convex_abs->operand(0) : gap})) {
    builder.warn("kinked-gap", {field.at("gap").path()},
                 "this gap may have an edge, at which its normal jumps. A body that touches it "
                 "there can gain energy or be held back. Round the edge, or check that none does.");
  }
  Expr restitution = scope.model().constant(0);
  if (const auto given = field.find("restitution")) {
    restitution = scope.expression(*given, on::dynamics, locals);
    builder.require(both(restitution >= 0.0, restitution <= scope.model().constant(1)),
                    given->place(),
                    "a restitution of {value} is not possible. Give one from 0 to 1.", restitution);
  }
  const std::string description = describe_term(scope.model(), "gap", {gap}, field,
                                                {"restitution", "slip", "friction", "static"});
  const std::size_t index =
      builder.add_contact({gap, restitution, name, description, field.at("gap").place()});
  if (!field.find("slip") && !field.find("friction") && !field.find("static")) return;

  const Mechanics& mechanics = *scope.model().dynamics.mechanics;
  const Field slip = field.at("slip");
  const Vector components = scope.expressions(slip, on::dynamics, locals);
  require_linear_slip(scope.model(), slip, components);
  Friction friction = read_friction(scope, field, "friction", slip, components, locals);
  warn_of_noise_at_rest(builder, field, friction,
                        expr::dot(mechanics.gradient_of(gap), mechanics.velocities));
  friction.contact = index;
  friction.name = name;
  builder.add_friction(std::move(friction));
}

}  // namespace

void read_contacts(Scope& scope, const Field& contacts) {
  for (const Field& field : contacts.items()) {
    field.allow_only({"gap", "restitution", "name", "slip", "friction", "static"});
    const NamesInUse earlier = names_in_use(scope.model());
    each_turn(scope, field.at("gap"), [&](const Vector& gaps, const Locals& locals) {
      for (const Expr gap : gaps) {
        require_sound_gap(scope.builder(), field.at("gap"), gap);
        const std::string name = read_observed_name(scope, field, locals, earlier);
        for (const expr::Piece& face : faces_of(scope.builder(), field.at("gap"), gap))
          read_contact(scope, field, face, locals, name);
        if (scope.model().dynamics.contacts.size() > limits::contact_rows)
          field.fail(too_many("contacts", limits::contact_rows));
      }
    });
  }
}

}  // namespace stiction::study
