// A checked model: everything that a kernel is made from, as expressions in one graph. Only a
// Builder makes one.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/model/arguments.hpp"
#include "host/model/bridge.hpp"
#include "host/model/dynamics.hpp"
#include "host/model/grid.hpp"
#include "host/model/observation.hpp"
#include "host/model/requirement.hpp"
#include "host/model/symbols.hpp"

namespace stiction::model {

// How the dynamics are advanced. The steps are run-time values, so another grid needs no other
// kernel.
struct Stepping {
  Stepper stepper;
  Expr duration;   // of the run
  Expr late_step;  // the longer of its last two, as the last may have been shortened
  // The finest grid's first and last steps, for what is too dear to work out at each step.
  Vector fixed_steps;

  // The further variates of a step that its schemes read, among Arguments::increment.
  struct Variates {
    std::size_t first = 0;
    std::size_t count = 0;
  };
  Variates areas;  // a Gaussian for each noise
  Variates signs;
};

struct Model {
  std::shared_ptr<expr::Graph> graph = std::make_shared<expr::Graph>();
  Symbols symbols;
  Dynamics dynamics;
  Stepping stepping;
  Observation observation;
  std::optional<Bridge> bridge;
  std::vector<Requirement> requirements;
  std::vector<Recommendation> recommendations;

  [[nodiscard]] Expr constant(double value) const { return graph->constant(value); }
  [[nodiscard]] Expr state(std::size_t index) const {
    return graph->leaf(expr::Op::State, static_cast<int>(index));
  }
  [[nodiscard]] Expr step_size() const { return graph->leaf(expr::Op::StepSize); }
  [[nodiscard]] Arguments arguments() const { return Arguments(*graph); }
  [[nodiscard]] Vector state_vector() const;
  [[nodiscard]] std::size_t shown_states() const {
    return symbols.states.size() - symbols.hidden_states;
  }
  [[nodiscard]] std::size_t filter_states() const;
  [[nodiscard]] std::size_t excursions() const { return bridge ? bridge->excursions.size() : 0; }
  // Of a step, beside those of the noises and the filters.
  [[nodiscard]] std::size_t further_variates() const {
    return stepping.areas.count + stepping.signs.count + excursions();
  }
  [[nodiscard]] std::vector<double> parameter_values() const;
  // The Draw leaves of a path whose random values are all at their medians.
  [[nodiscard]] std::vector<double> median_draws() const;
  [[nodiscard]] bool has_noise() const {
    return !symbols.noises.empty() || !dynamics.filters.empty();
  }
  [[nodiscard]] bool is_random() const;
  // All but what springs and contacts remember.
  [[nodiscard]] std::size_t variables() const {
    if (!dynamics.springs().empty()) return dynamics.springs()[0].first_state();
    return dynamics.contact_memory ? dynamics.contact_memory->first_force : symbols.states.size();
  }

  // Steps whose solve missed. The last observable then counts them.
  [[nodiscard]] bool counts_fallbacks() const {
    return !dynamics.constraints.empty() || dynamics.contact_memory.has_value();
  }

  // Whether a step solves equations.
  [[nodiscard]] bool step_iterates() const;

  // Changes only run-time values.
  void set_finest_grid(const Grid& grid);

  // All that the kernel must check at that time, as one condition.
  [[nodiscard]] Expr guard(Requirement::When when) const;

  // `value`, and the inputs of all the trackers that it uses, however indirectly.
  [[nodiscard]] std::vector<Expr> with_tracked_inputs(Expr value) const;
  // On a way straight out from the start, where an extreme so far is the present value.
  [[nodiscard]] Expr without_extremes(Expr value) const;
  [[nodiscard]] bool holds(Tracker::Kind kind, Expr value) const;
  [[nodiscard]] bool holds_first_time(Expr value) const {
    return holds(Tracker::Kind::FirstTime, value);
  }

  // A condition, or its maximum, minimum or value at some time. Its mean is a probability.
  [[nodiscard]] bool is_event(Expr value) const;

  // `expression` with the initial values in place of the state.
  [[nodiscard]] Expr at_start(Expr expression) const;

  // In the user's notation. With `opens_root`, an expression that has a label is written out.
  [[nodiscard]] std::string formula(Expr expression, bool opens_root = false) const;
};

}  // namespace stiction::model
