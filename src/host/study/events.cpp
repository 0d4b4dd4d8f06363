#include "host/study/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "host/checks/lint.hpp"
#include "host/study/laws.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "kernels/launch.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;
using Trigger = Event::Trigger;

constexpr std::array<const char*, 3> trigger_keys{"when", "rate", "every"};

Trigger trigger_of(const Field& event) {
  event.allow_only({"when", "rate", "every", "set", "name"});
  std::vector<std::string> given;
  Trigger trigger = Trigger::When;
  for (std::size_t i = 0; i < trigger_keys.size(); ++i) {
    if (!event.find(trigger_keys.at(i))) continue;
    given.push_back(quote(trigger_keys.at(i)));
    trigger = static_cast<Trigger>(i);
  }
  if (given.size() != 1) {
    event.fail(fmt::format(R"(an event has one of "when", "rate" and "every", but this has {}. {})",
                           given.empty() ? "none" : listed(given),
                           given.empty() ? "Add one." : "Write an event for each."));
  }
  return trigger;
}

Field cause_of(const Field& event) {
  return event.at(trigger_keys.at(static_cast<std::size_t>(trigger_of(event))));
}

// "rate": "k*n[i] for i in 1..m" repeats the event, with the index known to its other keys.
void each_copy(Scope& scope, const Field& cause,
               const std::function<void(const std::function<Expr()>&, const Locals&)>& body) {
  if (!cause.is_text()) return body([&] { return scope.expression(cause, on::point); }, {});
  scope.each_statement(cause, cause.text(), on::anything_observed, {},
                       [&](const expr::Statement& statement, expr::Lowering& lowering) {
                         if (statement.right) {
                           throw expr::ExpressionError{
                               statement.right->offset,
                               R"(an "=" has no place here. To compare, write "==".)"};
                         }
                         body([&] { return lowering.lower(statement.left); }, lowering.locals());
                       });
}

// All get their names before any is read, so that each may count the others.
void declare_events(Scope& scope, const Field& list) {
  Builder& builder = scope.builder();
  std::vector<Event>& events = builder.events();
  std::map<std::string, std::size_t> copies;
  std::size_t position = 0;
  for (const Field& field : list.items()) {
    NamesInUse earlier;
    for (const Event& event : events) earlier.insert(event.name);
    ++position;
    each_copy(scope, cause_of(field), [&](const auto& /*cause*/, const Locals& locals) {
      if (events.size() == limits::events) list.fail(too_many("events", limits::events));
      Event event{trigger_of(field), scope.model().constant(0)};
      event.name = read_observed_name(scope, field, locals, earlier);
      const std::string stem = event.name.empty() ? std::to_string(position) : event.name;
      event.stream = fmt::format("{} {}", stem, copies[stem]++);
      event.place = field.place();
      const auto new_tracker = [&] {
        const Expr value = builder.add_tracker({Tracker::Kind::EventMemory, event.cause});
        return static_cast<std::size_t>(value.index() / 2);
      };
      event.count = new_tracker();
      event.clock = new_tracker();
      events.push_back(std::move(event));
    });
  }
}

Expr count_of(Builder& builder, const expr::Syntax& call, expr::Lowering& lowering) {
  expr::Lowering::require_arguments(call, 1, "count(event)");
  const Model& model = builder.model();
  const expr::Syntax& given = call.parts[0];
  const std::string name = given.kind == expr::Syntax::Kind::Name ? lowering.spell(given) : "";
  Expr sum = model.constant(0);
  std::vector<std::string> known;
  for (const Event& event : model.dynamics.events) {
    if (event.name.empty()) continue;
    known.push_back(event.name);
    if (event.name == name)
      sum = expr::plus(sum, model.graph->leaf(Op::Memory, 2 * static_cast<int>(event.count)));
  }
  if (sum.is(0)) {
    throw expr::ExpressionError{
        given.offset, fmt::format(R"(no event is called {}. {} One is counted by its "name".)",
                                  quote(name), suggestion(name, known))};
  }
  builder.add_label(sum, fmt::format("count({})", name));
  return sum;
}

Expr before_any_firing(const Model& model, Expr value) {
  return expr::substitute({&value, 1}, [&](Expr node) {
    return node.op() == Op::Memory ? std::optional(model.constant(0)) : std::nullopt;
  })[0];
}

// The kernel checks a rate that follows the path.
void require_sound_rate(Builder& builder, Expr rate, const Place& place) {
  if (!rate.depends_only_on(on::point | on::time)) return;
  const Model& model = builder.model();
  builder.require(both(rate >= 0.0, is_finite(rate)), place,
                  "a rate must be finite and not negative. Give 0 or more, as with max(0, ...).",
                  rate);
  if (rate.depends_on(on::time)) return;
  const Expr firings = rate * model.step_size();
  builder.require(firings <= model.constant(0.9 * kernel::most_firings), place,
                  fmt::format("this fires about {{value}} times in a step, and the limit is {}. "
                              "Take more steps.",
                              kernel::most_firings),
                  firings, Requirement::When::AtStart);
}

// A multiple that is meant to be a grid point may be rounded to either side of it.
Expr periods_so_far(Builder& builder, Expr given, const Field& field) {
  const Model& model = builder.model();
  if (!given.depends_only_on(on::point))
    field.fail(R"(a period may depend only on parameters. For other times, use "when".)");
  const double length = builder.fix(given);
  if (!(length > 0 && std::isfinite(length)))
    field.fail(fmt::format("a period of {} is not possible. Give a positive one.", length));
  const Expr period = builder.run_time_value(length);
  const Expr firings = model.step_size() / period;
  builder.require(firings <= model.constant(kernel::most_firings_at_once), field.place(),
                  fmt::format("this fires {{value}} times in a step, and the limit is {}. Take "
                              "more steps.",
                              kernel::most_firings_at_once),
                  firings, Requirement::When::AtStart);
  return call(Op::Floor,
              (model.graph->leaf(Op::Time) + 0x1p-48 * builder.farthest_time()) / period);
}

void read_cause(Builder& builder, Expr cause, const Field& field, Event& event) {
  const Model& model = builder.model();
  event.description = fmt::format("{} {}", trigger_keys.at(static_cast<std::size_t>(event.trigger)),
                                  printable(model.formula(cause), 200));
  event.cause = event.trigger == Trigger::Every ? periods_so_far(builder, cause, field) : cause;
  if (event.trigger == Trigger::Rate) require_sound_rate(builder, cause, field.place());
  if (event.trigger != Trigger::When) return;
  checks::warn_of_odd_condition(builder, cause, {field.path()});
  if (cause.depends_on(on::filters)) return;
  builder.warn_at_start("true-at-start", before_any_firing(model, cause), field.place(),
                        "the condition holds at the start, and an event fires only when its "
                        "condition turns true. Change \"initial\" if it should fire at once.",
                        model.constant(1));
}

void read_assignments(ModelReader& reader, const Field& set, const Locals& locals, Event& event) {
  Scope& scope = reader.scope;
  for (const Entry& entry : scope.entries(set, locals)) {
    if (scope.table().is_parameter(entry.name)) {
      entry.value.fail(fmt::format(
          R"({0} is a parameter, and an event sets only variables. Make it one, with the equation )"
          R"("d{1} = 0" and an initial value.)",
          quote(entry.name), printable(entry.name)));
    }
    event.on.push_back(scope.state_index(entry.name, entry.value));
    event.values.push_back(reader.draws.for_event(event, entry.value, entry.locals));
    const Field& given = entry.value;
    event.description +=
        fmt::format(", {} becomes {}", entry.name,
                    printable(given.is_text() ? given.text() : given.json_text(), 200));
  }
}

}  // namespace

void read_events(ModelReader& reader, const Field& model) {
  Scope& scope = reader.scope;
  Builder& builder = scope.builder();
  scope.table().add_function("count", [&builder](const auto& call, expr::Lowering& lowering) {
    return count_of(builder, call, lowering);
  });
  const auto list = model.find("events");
  if (!list) return;
  declare_events(scope, *list);
  auto event = builder.events().begin();
  for (const Field& field : list->items()) {
    const Field cause = cause_of(field);
    each_copy(scope, cause, [&](const auto& lower, const Locals& locals) {
      read_cause(builder, lower(), cause, *event);
      // One that sets nothing can only be counted.
      if (field.find("set") || event->name.empty())
        read_assignments(reader, field.at("set"), locals, *event);
      ++event;
    });
  }
}

}  // namespace stiction::study
