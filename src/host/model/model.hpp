// A checked model: everything that a kernel is made from, as expressions in one graph.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/expr/graph.hpp"

namespace stiction::model {

using expr::Expr;

enum class Precision { Double, Single };
enum class Increments { Gaussian, Matched };
enum class Calculus { Ito, Stratonovich };

struct Parameter {
  std::string name;
  double value = 0;
  bool is_swept = false;
};

// dX = drift dt + the sum over j of noise[j] dW_j. A column of the noise lists its nonzero entries.
struct Equations {
  struct Entry {
    std::size_t state;
    Expr value;
  };

  Calculus calculus = Calculus::Ito;
  std::vector<Expr> drift;
  std::vector<std::vector<Entry>> noise;
};

// A hand-written template of src/kernels, and the file that holds it.
struct KernelPart {
  std::string type;
  std::string header;
};

// A function of the generated struct.
struct Routine {
  std::string name;
  std::vector<Expr> outputs;
  // Argument j is the increment of noise j, and the scheme calls it only at a step's start. A
  // scheme that marks one routine so marks all that get the increments.
  bool takes_increments = false;
};

struct Law {
  KernelPart kernel;
  std::string name = {};  // the user's, if any
  std::string description = {};
  std::string place = {};
  std::vector<std::size_t> on = {};
  std::vector<Expr> coefficients = {};
  std::vector<Expr> function = {};    // of argument 0, and its derivative
  std::optional<Expr> mobility = {};  // a factor on the whole law

  // The walls of a law on one variable.
  std::optional<Expr> lower = {};
  std::optional<Expr> upper = {};
  bool is_box = false;
  bool can_stick = false;  // on the way through, as friction does at rest

  // A wall around several variables, which the kernel applies to the start too.
  bool projects = false;
  bool shares_its_variable = false;
};

// Kept at level = 0.
struct Constraint {
  Expr level;
  std::vector<std::size_t> sphere = {};  // its variables, if it is one
  Expr radius = {};
  std::vector<std::size_t> on = {};  // the states that it adds to
  std::string name = {};
  std::string description = {};
  std::string place = {};
};

// Something that must hold for the model to make sense. The host refuses a study in which it finds
// one broken; where it depends on the path, the kernel checks too, and fails that path.
struct Requirement {
  enum class When {
    EveryStep,
    AtStart,
    ForRisingArguments,  // argument 0 < argument 1; on the host alone
  };

  Expr holds;
  std::string place;
  std::string rule;  // with its remedy
  Expr shown;        // the offending value
  When when = When::EveryStep;
  bool only_warns = false;
  std::vector<std::string> schemes = {};  // if any are listed, a warning applies only under those
};

// Memory leaf 2 i is tracker i's value, and 2 i + 1 its latest input. The input's argument 0 is the
// last step's length, and the shares follow: the laws', the constraints', then the step's
// fallbacks.
struct Tracker {
  enum class Kind { Maximum, Snapshot, Integral, Sum, FirstTime, Clock };
  static constexpr int always_open = -1;
  static constexpr int never_open = -2;

  Kind kind;
  Expr input;
  int window = always_open;  // or an index into Model::windows

  [[nodiscard]] bool is_wide() const { return kind >= Kind::Integral; }
  [[nodiscard]] bool picks_one_input() const {
    return kind == Kind::Maximum || kind == Kind::Snapshot;
  }
};

struct Observable {
  std::string name;
  Expr value;
  std::string description = {};

  // Holds on the paths that have no value, such as those that never meet a first_time's condition.
  std::optional<Expr> is_missing = {};
  std::vector<double> histogram_edges = {};
  std::vector<double> quantiles = {};
  bool is_internal = false;  // not the user's, and reported in a place of its own

  [[nodiscard]] bool is_tallied() const { return !histogram_edges.empty() || !quantiles.empty(); }
};

// How far a scheme's limit is from the model's equation at the current state, and the sizes against
// which that is rounding.
struct LimitGap {
  Expr drift;
  Expr drift_size;
  Expr noise;
  Expr noise_size;
  bool has_own_metric;
};

// A scheme, with the model's functions that it needs.
struct Stepper {
  std::string name;
  KernelPart kernel;
  std::vector<Routine> routines = {};
  std::map<std::string, std::int64_t> sizes = {};
  std::map<std::string, std::string> types = {};

  // Holds at the end of a path whose steps were beyond the scheme's stability. That path fails.
  std::optional<Expr> is_unstable = {};
  std::optional<LimitGap> limit_gap = {};
};

// Filtered white noise: a linear process with a stream of its own, advanced exactly on the finest
// grid. Filtered leaf i is the output of filter i.
struct Filter {
  std::string stream;
  std::vector<Expr> initial;
  // Each state after a step. Counting the states of all filters, argument 2 i is state i before the
  // step, and 2 i + 1 a standard Gaussian.
  std::vector<Expr> next;
  std::vector<Expr> weights;  // of the states in the output
};

// A derivative that is asked for: the leaves that move, and how fast.
struct Sensitivity {
  std::string name;
  std::vector<Expr> variables;
  std::vector<Expr> rates;
};

class Grid;
class Matrix;
struct Mechanics;

struct Model {
  std::shared_ptr<expr::Graph> graph = std::make_shared<expr::Graph>();
  std::string type;

  std::vector<Parameter> parameters;
  std::vector<std::string>
      draws;  // the streams' names; Draw leaf 2 d is Gaussian and 2 d + 1 uniform
  std::vector<std::string> states;
  std::size_t hidden_states = 0;  // the last ones, which the user does not see unless they ask
  std::vector<std::string> noises;
  std::map<std::uint32_t, std::string> labels;  // for printing nodes by name

  Equations equations;
  std::vector<Filter> filters;
  std::vector<std::string> record_names;       // by the signal's number in the graph
  std::shared_ptr<const Mechanics> mechanics;  // of a mechanical model, or of rigid bodies
  std::vector<Expr> initial;
  std::vector<Law> laws;
  std::vector<Constraint> constraints;
  std::shared_ptr<const Matrix> metric;  // none is the identity
  std::vector<Requirement> requirements;
  Expr duration;   // of the run
  Expr late_step;  // the longer of its last two, as the last may have been shortened
  Stepper stepper;
  // The finest grid's first and last steps as parameters, for what is too dear to work out each
  // step.
  std::vector<Expr> fixed_steps;

  std::vector<Tracker> trackers;
  std::vector<double> windows;  // the times at which they open
  bool observes_laws = false;
  std::vector<Observable> observables;  // under constraints, the last counts the fallbacks
  std::vector<std::pair<std::size_t, std::size_t>> covariances;  // wanted between observables
  std::optional<Expr> stop;
  std::vector<Sensitivity> sensitivities;

  [[nodiscard]] Expr constant(double value) const { return graph->constant(value); }
  [[nodiscard]] Expr state(std::size_t index) const {
    return graph->leaf(expr::Op::State, static_cast<int>(index));
  }
  [[nodiscard]] Expr argument(std::size_t index) const {
    return graph->leaf(expr::Op::Argument, static_cast<int>(index));
  }
  [[nodiscard]] Expr step_size() const { return graph->leaf(expr::Op::StepSize); }
  [[nodiscard]] std::vector<Expr> state_vector() const;
  [[nodiscard]] std::size_t shown_states() const { return states.size() - hidden_states; }
  [[nodiscard]] std::vector<double> parameter_values() const;
  [[nodiscard]] bool has_shares() const { return observes_laws || !constraints.empty(); }
  [[nodiscard]] bool has_noise() const { return !noises.empty() || !filters.empty(); }
  [[nodiscard]] bool is_random() const { return has_noise() || !draws.empty(); }

  // A number that the host has worked out. Unlike a constant it is not printed into the kernel, so
  // another value needs no other kernel.
  Expr run_time_value(double value);

  [[nodiscard]] std::size_t filter_states() const;

  // `values` with fixed_steps in place of the step size, where the grid has no other steps.
  std::vector<Expr> with_fixed_steps(const std::vector<Expr>& values, const Grid& grid);
  void set_finest_grid(const Grid& grid);

  // `value`, and the inputs of all the trackers that it uses, however indirectly.
  [[nodiscard]] std::vector<Expr> with_tracked_inputs(Expr value) const;
  [[nodiscard]] bool holds_first_time(Expr value) const;

  // A condition, or its maximum, minimum or value at some time. Its mean is a probability.
  [[nodiscard]] bool is_event(Expr value) const;

  // `expression` with the initial values in place of the state.
  [[nodiscard]] Expr at_start(Expr expression) const;

  // In the user's notation. With `opens_root`, an expression that has a label is written out.
  [[nodiscard]] std::string formula(Expr expression, bool opens_root = false) const;
};

}  // namespace stiction::model
