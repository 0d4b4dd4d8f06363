#include "host/study/springs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/study/contact_functions.hpp"
#include "host/study/friction.hpp"
#include "host/study/laws.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

// One spring of an item of "springs".
struct SpringEntry {
  Scope& scope;
  const Field& field;
  const Locals& locals;
  Expr stiffness = {};
  Expr yield = {};
  Expr reserve = {};

  [[nodiscard]] Expr constant(double value) const { return scope.model().constant(value); }

  [[nodiscard]] Expr value_or(const std::string& key, double usual) const {
    const auto given = field.find(key);
    return given ? scope.expression(*given, on::path, locals) : constant(usual);
  }

  void require(Expr holds, const Field& place, const std::string& rule, Expr shown) const {
    scope.builder().require(holds, place.place(), rule, shown, Requirement::When::AtStart);
  }

  [[nodiscard]] Expr positive(const std::string& key) const {
    const Expr value = scope.expression(field.at(key), on::path, locals);
    require(both(value > 0.0, is_finite(value)), field.at(key),
            fmt::format("a spring's {} of {{value}} is not possible. Give a positive, finite one.",
                        key),
            value);
    return value;
  }

  [[nodiscard]] Expr share(const Field& given, const std::string& what) const {
    const Expr value = scope.expression(given, on::path, locals);
    require(both(value >= 0.0, value <= constant(1)), given,
            fmt::format("{} of {{value}} is not possible. Give one from 0 to 1.", what), value);
    return value;
  }
};

struct RuleTerms {
  KernelType type;
  Vector coefficients = {};
};

RuleTerms read_bilinear(const SpringEntry& /*entry*/) { return {{"Bilinear", {}}}; }

RuleTerms read_flag(const SpringEntry& entry) {
  return {{"Flag", {}}, {(1.0 - entry.share(entry.field.at("beta"), "a beta")) * entry.reserve}};
}

RuleTerms read_peak_oriented(const SpringEntry& entry) {
  RuleTerms terms{{"PeakOriented", {}}, {1.0 / entry.stiffness, entry.yield / entry.stiffness}};
  const auto pinch = entry.field.find("pinch");
  if (pinch && (!pinch->is_list() || pinch->items().size() != 2))
    pinch->fail("pinching has two factors, on the stretch and on the force. Write [0.8, 0.2].");
  for (std::size_t i = 0; i < 2; ++i) {
    terms.coefficients.push_back(pinch ? entry.share(pinch->item(i), "a pinching factor")
                                       : entry.constant(1));
  }
  return terms;
}

// z saturates at (beta + gamma)^(-1/n), which sets the length of a substep.
RuleTerms read_bouc_wen(const SpringEntry& entry) {
  using expr::Op;
  const Expr n = entry.field.find("n") ? entry.positive("n") : entry.constant(1);
  const Expr beta = entry.value_or("beta", 0.5);
  const Expr gamma = entry.value_or("gamma", 0.5);
  entry.require(both(both(beta >= 0.0, beta + gamma > 0.0), is_finite(beta + gamma)), entry.field,
                "a Bouc-Wen spring saturates and dissipates only if beta is 0 or more, and beta + "
                "gamma is positive. With a sum of 1, \"yield\" is its yield force.",
                call(Op::Min, beta, beta + gamma));
  const Expr longest =
      0.2 / call(Op::Max, n, entry.constant(1)) * call(Op::Exp, -call(Op::Log, beta + gamma) / n);
  const std::size_t power = n.is(1) ? 1 : n.is(2) ? 2 : 0;
  return {{"BoucWen", {power}}, {entry.stiffness / entry.yield, n, beta, gamma, longest}};
}

struct SpringRule {
  std::string name;
  std::vector<std::string> keys;
  std::size_t memory;  // as its kernel has it
  RuleTerms (*read)(const SpringEntry& entry);
  bool may_soften = false;
};

const SpringRule& rule_of(const Field& field) {
  static const std::vector<SpringRule> rules{
      {"bilinear", {}, 0, read_bilinear, true},
      {"peak-oriented", {"pinch"}, 4, read_peak_oriented},
      {"flag", {"beta"}, 0, read_flag},
      {"bouc-wen", {"n", "beta", "gamma"}, 1, read_bouc_wen}};
  std::vector<std::string> names;
  for (const SpringRule& rule : rules) names.push_back(rule.name);
  const SpringRule& rule = rules[field.at("rule").choice(names)];
  std::vector<std::string> keys{"on", "rule", "name", "stiffness", "yield", "hardening"};
  keys.insert(keys.end(), rule.keys.begin(), rule.keys.end());
  field.allow_only(keys);
  return rule;
}

void require_stretch(const Model& model, const Field& on, Expr stretch, std::size_t coordinates) {
  const std::vector<int> states = expr::leaves({&stretch, 1}, expr::Op::State);
  if (states.empty() || is_condition(stretch.op()))
    on.fail("a spring is on a stretch of the coordinates. Give one such as x2 - x1.");
  const auto last = static_cast<std::size_t>(states.back());
  if (last < coordinates && !stretch.depends_on(on::time)) return;
  on.fail(fmt::format("a stretch depends only on the coordinates, but this one reads {}. {}",
                      last < coordinates ? "the time" : quote(model.symbols.states[last]),
                      last < coordinates ? "Measure the coordinates from the moving ground."
                                         : "Put that part in \"forces\"."));
}

void require_slope(Builder& builder, const Field& on, Expr stretch) {
  for (const Expr slope : builder.model().dynamics.mechanics->gradient_of(stretch)) {
    if (!slope.depends_on(on::state)) continue;
    builder.require(is_finite(slope), on.place(),
                    "the stretch starts at {value} with no slope, so its force has no direction. "
                    "For a root of squares, write hypot(x, y) or abs(x).",
                    stretch, Requirement::When::AtStart);
  }
}

Spring read_spring(SpringEntry entry, const SpringRule& rule, Expr stretch) {
  Builder& builder = entry.scope.builder();
  const Model& model = builder.model();
  const Field& field = entry.field;
  entry.stiffness = entry.positive("stiffness");
  entry.yield = entry.positive("yield");
  const Expr hardening = entry.value_or("hardening", 0);
  const double least = rule.may_soften ? -1 : 0;
  entry.require(both(hardening >= least, hardening <= entry.constant(1)),
                field.find("hardening").value_or(field),
                fmt::format("the hardening is the stiffness after yield over that before, and "
                            "cannot be {{value}}. Give one from {} to 1, such as 0.05.",
                            least),
                hardening);
  entry.reserve = (1.0 - hardening) * entry.yield;
  const RuleTerms own = rule.read(entry);
  Vector terms{stretch, entry.stiffness, hardening * entry.stiffness, entry.reserve};
  terms.insert(terms.end(), own.coefficients.begin(), own.coefficients.end());

  const std::size_t first = model.symbols.states.size();
  if (first + 2 + rule.memory > limits::states)
    field.fail(too_many("variables, with those that springs keep,", limits::states));
  const std::size_t number = model.dynamics.springs().size() + 1;
  builder.add_state(fmt::format("force(spring {})", number));
  for (std::size_t i = 0; i <= rule.memory; ++i)
    builder.add_state(fmt::format("memory {} of spring {}", i + 1, number));
  std::vector<std::string> keys{"stiffness", "yield", "hardening"};
  keys.insert(keys.end(), rule.keys.begin(), rule.keys.end());
  return {.rule = {own.type, "kernels/springs/" + replaced(rule.name, "-", "_") + ".hpp"},
          .stretch = stretch,
          .stiffness = entry.stiffness,
          .terms = std::move(terms),
          .force = model.state(first),
          .description = describe_term(model, rule.name + " on", {stretch}, field, keys),
          .place = field.place()};
}

}  // namespace

void read_springs(Scope& scope, const std::optional<Field>& springs, Mechanics& mechanics) {
  const Model& model = scope.model();
  const std::size_t variables = model.symbols.states.size();
  for (const Field& field : springs ? springs->items() : std::vector<Field>()) {
    const SpringRule& rule = rule_of(field);
    const NamesInUse earlier = names_in_use(model);
    each_turn(scope, field.at("on"), [&](const Vector& stretches, const Locals& locals) {
      for (const Expr stretch : stretches) {
        require_stretch(model, field.at("on"), stretch, mechanics.size());
        Spring spring = read_spring({scope, field, locals}, rule, stretch);
        require_slope(scope.builder(), field.at("on"), stretch);
        spring.name = read_observed_name(scope, field, locals, earlier);
        mechanics.springs.push_back(std::move(spring));
      }
    });
  }
  scope.builder().hide_last_states(model.symbols.states.size() - variables);
  scope.table().add_function("force", [&model](const expr::Syntax& call, expr::Lowering& lowering) {
    std::vector<NamedValue> all;
    for (const Spring& spring : model.dynamics.springs())
      all.push_back({spring.name, spring.force});
    return value_named(all, "spring", expr::plus, call, lowering);
  });
}

}  // namespace stiction::study
