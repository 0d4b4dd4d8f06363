#include "host/study/types/prandtl.hpp"

#include <fmt/core.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/model/reactions.hpp"
#include "host/study/types/column.hpp"
#include "host/support/limits.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;

constexpr std::size_t velocity = 1;
constexpr std::size_t first_element = 2;

// A spring in series with a slider, and perhaps a dashpot. Its variable is the spring's stretch.
struct Element {
  Expr stretch;
  Expr stiffness;
  Expr threshold;
  std::optional<Expr> dashpot;
  Place place;

  [[nodiscard]] Expr force() const { return stiffness * stretch; }
};

struct Oscillator {
  Expr x;
  Expr v;
  Expr mass;
  Expr stiffness;
  Expr cubic;
  Expr damping;
  std::vector<Element> elements = {};
};

// With lists or loops for its values, one entry of "elements" stands for several.
std::size_t count_elements(const std::vector<Column>& columns) {
  const Column* first = nullptr;
  std::size_t count = 1;
  for (const Column& column : columns) {
    const auto size = column.size();
    if (!size) continue;
    if (first == nullptr) {
      first = &column;
      count = *size;
    } else if (*size != count) {
      column.field().fail(
          fmt::format("there are {} values here, but {} in {}. Give as many, or one for all.",
                      *size, count, first->field().path()));
    }
  }
  return count;
}

void read_element(Scope& scope, const Field& entry, std::vector<Element>& elements) {
  entry.allow_only({"stiffness", "threshold", "dashpot"});
  std::vector<Column> columns{{scope, entry.at("stiffness"), on::path},
                              {scope, entry.at("threshold"), on::forcing}};
  const auto dashpot = entry.find("dashpot");
  if (dashpot) columns.emplace_back(scope, *dashpot, on::forcing);
  const std::size_t count = count_elements(columns);
  if (elements.size() + count > limits::prandtl_elements) {
    entry.fail(fmt::format("there are more elements than the limit of {}. Use fewer.",
                           limits::prandtl_elements));
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t state =
        scope.table().add_state(fmt::format("u{}", elements.size() + 1), entry);
    Element element{scope.model().state(state), columns[0][i], columns[1][i], std::nullopt,
                    entry.place()};
    require_positive(scope, element.stiffness, columns[0].item(i), "an element's stiffness");
    // An infinite threshold is an element that never slips.
    scope.builder().require(
        element.threshold >= 0.0, columns[1].item(i).place(),
        "the threshold must not be negative, or the law is not monotone. Give 0 or more.",
        element.threshold);
    if (dashpot) {
      element.dashpot = columns[2][i];
      require_positive(scope, *element.dashpot, columns[2].item(i), "a dashpot's coefficient");
    }
    elements.push_back(element);
  }
}

Expr coefficient(Scope& scope, const Field& model, const std::string& key, Dependence allowed,
                 double absent = 0) {
  const auto field = model.find(key);
  return field ? scope.expression(*field, allowed) : scope.model().constant(absent);
}

Oscillator read_oscillator(Scope& scope, const Field& model) {
  const Expr x = scope.model().state(scope.table().add_state("x", model));
  const Expr v = scope.model().state(scope.table().add_state("v", model));
  std::vector<Element> elements;
  if (const auto entries = model.find("elements")) {
    for (const Field& entry : entries->is_object() ? std::vector{*entries} : entries->items()) {
      read_element(scope, entry, elements);
    }
  }
  const Expr mass = coefficient(scope, model, "mass", on::path, 1);
  if (const auto field = model.find("mass")) require_positive(scope, mass, *field, "the mass");
  return {x,
          v,
          mass,
          coefficient(scope, model, "stiffness", on::dynamics),
          coefficient(scope, model, "cubic", on::dynamics),
          coefficient(scope, model, "damping", on::dynamics),
          elements};
}

Expr restoring_force(const Oscillator& body) {
  Expr sum = plus(times(body.stiffness, body.x), times(body.cubic, body.x * body.x * body.x));
  sum = plus(sum, times(body.damping, body.v));
  for (const Element& element : body.elements) sum = plus(sum, element.force());
  return sum;
}

void add_energies(Scope& scope, const Oscillator& body) {
  Builder& builder = scope.builder();
  scope.table().add_builtin("energy", [body] {
    const Expr square = body.x * body.x;
    Expr twice = plus(body.mass * body.v * body.v, times(body.stiffness, square));
    twice = plus(twice, times(body.cubic, 0.5 * square * square));
    for (const Element& element : body.elements) twice = twice + element.force() * element.stretch;
    return 0.5 * twice;
  });
  // A slider slips by what its law takes from the stretch, while the spring holds the threshold.
  const auto hysteretic = [&builder, body, total = std::make_shared<std::optional<Expr>>()] {
    if (*total) return **total;
    const ReactionLayout layout(builder.model());
    Expr work = builder.model().constant(0);
    for (std::size_t i = 0; i < body.elements.size(); ++i) {
      work = plus(work, call(Op::Abs, body.elements[i].force() *
                                          builder.observe_reaction(layout.first_of_law(i))));
    }
    return total->emplace(builder.running_total(Tracker::Kind::Sum, work));
  };
  scope.table().add_builtin("hysteretic", hysteretic);
  scope.table().add_builtin("dissipated", [&builder, body, hysteretic] {
    Expr power = times(body.damping, body.v * body.v);
    for (const Element& element : body.elements) {
      if (element.dashpot) {
        power = plus(power, element.force() * element.force() / *element.dashpot);
      }
    }
    const Expr viscous = builder.running_total(Tracker::Kind::Integral, power);
    return plus(hysteretic(), viscous);
  });
}

// Law i is the slider of element i.
void add_sliders(Builder& builder, const Oscillator& body) {
  const Model& model = builder.model();
  std::vector<Law>& laws = builder.dynamics().laws;
  for (const Element& element : body.elements) {
    const std::size_t state = first_element + laws.size();
    const Expr reach = element.threshold / element.stiffness;
    Law law = box_law(state, -reach, reach);
    law.name = fmt::format("element{}", laws.size() + 1);
    law.description =
        fmt::format("slider on {}, stiffness {}, threshold {}", model.symbols.states[state],
                    model.formula(element.stiffness), model.formula(element.threshold));
    law.place = element.place;
    laws.push_back(std::move(law));
  }
}

void add_stretch_rate(Builder& builder, const Element& element, Expr rate) {
  const Model& model = builder.model();
  builder.dynamics().drift.push_back(element.dashpot ? rate - element.force() / *element.dashpot
                                                     : rate);
  if (!element.dashpot) return;
  // The slider would keep the unstable stretch within bounds, and so hide it.
  const Expr steps = *element.dashpot / (element.stiffness * model.step_size());
  builder.warn_at_start("unstable-step", steps < model.constant(1), element.place,
                        "the relaxation time, dashpot/stiffness, is {value} of a step. An explicit "
                        "scheme overshoots when it is less than one step. Take shorter steps.",
                        steps, {DriftRule::ExplicitEuler, DriftRule::Heun});
}

}  // namespace

void read_prandtl(Scope& scope, const Field& model) {
  Builder& builder = scope.builder();
  const Oscillator body = read_oscillator(scope, model);
  add_sliders(builder, body);
  const Expr restoring = restoring_force(body);
  scope.table().add_builtin("restoring", [restoring] { return restoring; });
  add_energies(scope, body);

  const Expr force = coefficient(scope, model, "force", on::dynamics);
  builder.dynamics().drift = {body.v, over(minus(force, restoring), body.mass)};
  for (const Element& element : body.elements) add_stretch_rate(builder, element, body.v);

  const Expr noise = coefficient(scope, model, "noise", on::dynamics);
  if (noise.is(0)) return;
  scope.table().add_noise("dW", model);
  builder.dynamics().noise = {{{velocity, noise / body.mass}}};
}

void finish_prandtl(Scope& scope, const Field& /*model*/, bool project_initial) {
  const Model& model = scope.model();
  for (const Law& law : model.dynamics.laws) {
    Expr& start = scope.builder().start()[law.on[0]];
    if (start.is(0)) continue;
    const Expr reach = law.coefficients[1];
    if (!project_initial) {
      scope.builder().require(
          call(Op::Abs, start) <= (1 + scope.builder().rounding()) * reach, law.place,
          fmt::format("the initial value of \"{}\" lies outside threshold/stiffness, where the "
                      "element slips. Change \"initial\", or set \"project_initial\": true.",
                      model.symbols.states[law.on[0]]),
          start, Requirement::When::AtStart);
    }
    start = call(Op::Min, call(Op::Max, start, -reach), reach);
  }
}

}  // namespace stiction::study
