#include "host/study/contacts.hpp"

#include <fmt/core.h>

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
  if (states.empty()) field.fail("this gap reads no coordinate. Give one such as x - wall.");
  if (const auto last = static_cast<std::size_t>(states.back());
      last >= model.dynamics.mechanics->size()) {
    field.fail(fmt::format(
        "a gap depends on the coordinates and the time, but this one reads {}. Remove it.",
        quote(model.symbols.states[last])));
  }
  builder.require(
      model.at_start(gap >= -builder.rounding() * size_of_terms(gap)), field.place(),
      "the gap starts at {value}, inside its obstacle. Change \"initial\", so that it is "
      "0 or more.",
      model.at_start(gap), Requirement::When::AtStart);
}

void read_contact(Scope& scope, const Field& field, Expr gap, const Locals& locals,
                  const std::string& name) {
  Builder& builder = scope.builder();
  require_sound_gap(builder, field.at("gap"), gap);
  Expr restitution = scope.model().constant(0);
  if (const auto given = field.find("restitution")) {
    restitution = scope.expression(*given, on::dynamics, locals);
    builder.require(both(restitution >= 0.0, restitution <= scope.model().constant(1)),
                    given->place(),
                    "a restitution of {value} is not possible. Give one from 0 to 1.", restitution);
  }
  const std::string description = describe_term(scope.model(), "gap", {gap}, field,
                                                {"restitution", "slip", "friction", "static"});
  const std::size_t index = builder.add_contact({gap, restitution, name, description});
  if (!field.find("slip") && !field.find("friction") && !field.find("static")) return;

  const Field slip = field.at("slip");
  const Vector components = scope.expressions(slip, on::dynamics, locals);
  require_linear_slip(scope.model(), slip, components);
  Friction friction = read_friction(scope, field, "friction", slip, components, locals);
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
        read_contact(scope, field, gap, locals, read_observed_name(scope, field, locals, earlier));
        if (scope.model().dynamics.contacts.size() > limits::contact_rows)
          field.fail(too_many("contacts", limits::contact_rows));
      }
    });
  }
}

}  // namespace stiction::study
