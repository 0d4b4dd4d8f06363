#include "host/study/types/chain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "host/model/reactions.hpp"
#include "host/study/types/chain_data.hpp"
#include "host/study/types/column.hpp"

namespace stiction::study {

using namespace model;

namespace {

using End = ChainData::End;
using expr::Op;

// The forces in a chain, as expressions of its state.
struct Statics {
  std::vector<Expr> compressions;  // of each spring
  std::vector<Expr> unbalanced;    // on each site: all but friction and white noise
};

// The Brownian loads, if any, follow the velocities.
Statics statics_of(const Model& model, const ChainData& chain) {
  const std::size_t n = chain.sites();
  Statics statics;
  Expr left = model.constant(0);
  for (std::size_t i = 0; i < n; ++i) {
    statics.compressions.push_back(times(chain.stiffness[i], minus(left, model.state(i))));
    left = model.state(i);
  }
  statics.compressions.push_back(chain.end == End::Force
                                     ? chain.end_value
                                     : times(chain.stiffness[n], minus(left, chain.end_value)));
  for (std::size_t i = 0; i < n; ++i) {
    Expr load = chain.forces[i];
    if (i < model.symbols.hidden_states) load = plus(load, model.state(model.shown_states() + i));
    statics.unbalanced.push_back(
        plus(load, minus(statics.compressions[i], statics.compressions[i + 1])));
  }
  return statics;
}

void declare_brownian_loads(Scope& scope, const ChainData& chain, const Field& model) {
  const auto first = chain.noise.begin();
  if (std::all_of(first, first + static_cast<std::ptrdiff_t>(chain.massless),
                  [](Expr noise) { return noise.is(0); })) {
    return;
  }
  for (std::size_t i = 0; i < chain.massless; ++i) {
    scope.table().add_state(fmt::format("brownian_load{}", i + 1), model);
  }
  scope.builder().hide_last_states(chain.massless);
}

// A massless site has no equation of motion: only its law moves it.
void write_equations(Scope& scope, const ChainData& chain, const Statics& statics,
                     const Field& place) {
  const Model& model = scope.model();
  Dynamics& dynamics = scope.builder().dynamics();
  Vector& drift = dynamics.drift;
  drift.assign(model.symbols.states.size(), model.constant(0));
  for (std::size_t i = 0; i < chain.sites(); ++i) {
    const bool has_mass = i >= chain.massless;
    if (has_mass) {
      drift[i] = model.state(chain.velocity_of(i));
      drift[chain.velocity_of(i)] = over(statics.unbalanced[i], chain.masses[i]);
    }
    if (chain.noise[i].is(0)) continue;
    scope.table().add_noise(fmt::format("dW{}", i + 1), place);
    dynamics.noise.push_back(
        {has_mass ? expr::SparseEntry{chain.velocity_of(i), chain.noise[i] / chain.masses[i]}
                  : expr::SparseEntry{model.shown_states() + i, chain.noise[i]}});
  }
}

std::string formulas(const Model& model, const std::vector<Expr>& values, std::size_t count) {
  constexpr std::size_t most = 6;
  std::string text;
  for (std::size_t i = 0; i < std::min(count, most); ++i) {
    text += (i == 0 ? "" : ", ") + model.formula(values[i]);
  }
  return "[" + text + (count > most ? ", ...]" : "]");
}

std::string describe_massless(const Model& model, const ChainData& chain) {
  const std::size_t q = chain.massless;
  const std::string end = model.formula(chain.end_value);
  return fmt::format("equilibrium of x1{}, stiffness {}, thresholds {}, forces {}, end {}",
                     q > 1 ? fmt::format(" to x{}", q) : "",
                     formulas(model, chain.stiffness, q + 1), formulas(model, chain.thresholds, q),
                     formulas(model, chain.forces, q),
                     q < chain.sites()         ? "at " + model.symbols.states[q]
                     : chain.end == End::Force ? "pushed by " + end
                                               : "at " + end);
}

// The loads and the last mass are among the law's variables so that it sees their new values.
Law massless_law(const Model& model, const ChainData& chain, const Field& place) {
  const std::size_t q = chain.massless;
  const bool is_pulled = q < chain.sites();
  Law law = make_law("chain", {"Chain", {q, model.symbols.hidden_states > 0, is_pulled}}, {}, {});
  law.name = "massless";
  law.description = describe_massless(model, chain);
  law.place = place.place();
  for (std::size_t i = 0; i < q; ++i) law.on.push_back(i);
  for (std::size_t i = model.shown_states(); i < model.symbols.states.size(); ++i)
    law.on.push_back(i);
  if (is_pulled) law.on.push_back(q);

  const bool is_free = !is_pulled && chain.end == End::Force;
  std::vector<Expr>& c = law.coefficients;
  for (std::size_t i = 0; i < q; ++i) c.push_back(chain.stiffness[i]);
  c.push_back(is_free ? model.constant(0) : chain.stiffness[q]);
  for (std::size_t i = 0; i < q; ++i) c.push_back(chain.thresholds[i]);
  for (std::size_t i = 0; i < q; ++i) c.push_back(chain.forces[i]);
  if (is_free) c.back() = minus(c.back(), chain.end_value);
  c.push_back(is_pulled || is_free ? model.constant(0) : chain.end_value);
  return law;
}

void add_laws(Scope& scope, const ChainData& chain, const Field& place) {
  const Model& model = scope.model();
  std::vector<Law>& laws = scope.builder().dynamics().laws;
  if (chain.massless > 0) laws.push_back(massless_law(model, chain, place));
  if (chain.massless == chain.sites()) return;
  for (std::size_t i = chain.massless; i < chain.sites(); ++i) {
    const std::size_t velocity = chain.velocity_of(i);
    Law law = friction_law({velocity}, chain.thresholds[i], scope.builder().epsilon());
    law.name = fmt::format("site{}", i + 1);
    law.description = fmt::format("friction on {}, threshold {}", model.symbols.states[velocity],
                                  model.formula(chain.thresholds[i]));
    law.place = place.place();
    law.mobility = 1.0 / chain.masses[i];
    laws.push_back(std::move(law));
  }
}

// At rest, friction balances the other forces as far as it can. On a massless site it always does,
// and the clamp takes off only rounding.
Expr friction_force(const Model& model, const ChainData& chain, const Statics& statics,
                    std::size_t site) {
  const Expr threshold = chain.thresholds[site];
  const Expr holding =
      call(Op::Min, call(Op::Max, 0.0 - statics.unbalanced[site], -threshold), threshold);
  if (site < chain.massless) return holding;
  const Expr velocity = model.state(chain.velocity_of(site));
  return choose(equal(velocity, model.constant(0)), holding, -threshold * call(Op::Sign, velocity));
}

// How far the force on a free end shortens the last spring, which otherwise plays no part.
Expr end_shortening(Scope& scope, const ChainData& chain, const Field& model) {
  if (chain.end_value.is(0)) return chain.end_value;
  require_positive(scope, chain.stiffness.back(), model.at("stiffness"),
                   "to observe the tip or the energy under a force, the last stiffness");
  return chain.end_value / chain.stiffness.back();
}

void add_builtins(Scope& scope, const ChainData& chain, const Statics& statics,
                  const Field& place) {
  const Model& model = scope.model();
  const std::size_t n = chain.sites();
  const auto add = [&scope](const std::string& name, Expr value) {
    scope.table().add_builtin(name, [value] { return value; });
  };
  for (std::size_t i = 0; i < n; ++i) {
    add(fmt::format("g{}", i + 1), friction_force(model, chain, statics, i));
  }
  add("left_reaction", statics.compressions.front());
  add("right_reaction", statics.compressions.back());

  const auto tip = [&scope, chain, place, last = model.state(n - 1)] {
    return chain.end == End::Force ? minus(last, end_shortening(scope, chain, place))
                                   : chain.end_value;
  };
  scope.table().add_builtin("tip", tip);
  scope.table().add_builtin("energy", [&model, chain, statics, tip, n] {
    Expr twice = model.constant(0);
    for (std::size_t i = 0; i <= n; ++i) {
      const Expr shortening =
          minus(i == 0 ? model.constant(0) : model.state(i - 1), i == n ? tip() : model.state(i));
      twice = plus(twice, times(statics.compressions[i], shortening));
    }
    for (std::size_t i = chain.massless; i < n; ++i) {
      const Expr velocity = model.state(chain.velocity_of(i));
      twice = plus(twice, chain.masses[i] * velocity * velocity);
    }
    return 0.5 * twice;
  });
  scope.table().add_builtin("dissipated", [&builder = scope.builder(), &model, chain] {
    const std::size_t first_slip = ReactionLayout(model).first_of_law(0);
    Expr work = model.constant(0);
    Expr power = model.constant(0);
    for (std::size_t i = 0; i < chain.sites(); ++i) {
      if (chain.thresholds[i].is(0)) continue;
      const bool has_mass = i >= chain.massless;
      const Expr slip =
          has_mass ? model.state(chain.velocity_of(i)) : builder.observe_reaction(first_slip + i);
      Expr& sum = has_mass ? power : work;
      sum = plus(sum, times(chain.thresholds[i], call(Op::Abs, slip)));
    }
    const Expr by_massless = builder.running_total(Tracker::Kind::Sum, work);
    return plus(by_massless, builder.running_total(Tracker::Kind::Integral, power));
  });
}

}  // namespace

void read_chain(Scope& scope, const Field& model) {
  const ChainData chain = read_chain_data(scope, model);
  declare_brownian_loads(scope, chain, model);
  const Statics statics = statics_of(scope.model(), chain);
  write_equations(scope, chain, statics, model);
  add_laws(scope, chain, model);
  add_builtins(scope, chain, statics, model);

  const auto project = model.find("project_initial");
  if (project && project->flag()) {
    scope.builder().dynamics().laws[0].projects = chain.massless > 0;
    return;
  }
  for (std::size_t i = 0; i < chain.massless; ++i) {
    const Expr excess = call(Op::Abs, statics.unbalanced[i]) - chain.thresholds[i];
    const Expr size =
        (chain.stiffness[i] + chain.stiffness[i + 1]) * call(Op::Abs, scope.model().state(i)) +
        chain.thresholds[i] + call(Op::Abs, chain.forces[i]);
    scope.builder().require(
        excess <= scope.builder().rounding() * size, model.place(),
        fmt::format("at the start, the initial positions and the loads put a force outside its "
                    "threshold on site {}, which has no mass. Change \"initial\" or the loads, or "
                    "set \"project_initial\": true to let it slip first.",
                    i + 1),
        statics.unbalanced[i], Requirement::When::AtStart);
  }
}

}  // namespace stiction::study
