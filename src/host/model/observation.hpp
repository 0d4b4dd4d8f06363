// What is measured along each path.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "host/model/curve.hpp"
#include "host/model/derivation.hpp"
#include "host/model/vocabulary.hpp"

namespace stiction::model {

// Memory leaf 2 i is tracker i's value, and 2 i + 1 its latest input. The input may read
// Arguments::last_step and Arguments::reaction.
struct Tracker {
  enum class Kind {
    Maximum,
    Snapshot,
    Integral,
    StepIntegral,
    Sum,
    FirstTime,
    Clock,
    EventMemory,
    Growth
  };
  static constexpr int always_open = -1;
  static constexpr int never_open = -2;

  Kind kind;
  Expr input;
  int window = always_open;  // or an index into Observation::windows

  // Under the bridge: the input over a whole step, and for a first time the fraction of the step at
  // which it arrived.
  std::optional<Expr> between = {};
  std::optional<Expr> fraction = {};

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
  // With sensitivities: it is known to jump as they move, so its pathwise derivative is wrong.
  bool jumps = false;
  bool is_exponent = false;  // Lyapunov's, which is minus infinity where it is missing

  [[nodiscard]] bool is_tallied() const { return !histogram_edges.empty() || !quantiles.empty(); }

  // A value that is missing is reported as infinite; any other that is not finite fails its path.
  [[nodiscard]] Expr reported() const {
    if (!is_missing) return value;
    using Limits = std::numeric_limits<double>;
    expr::Graph& graph = value.graph();
    return choose(is_finite(value), value,
                  choose(*is_missing, graph.constant(Limits::infinity()),
                         graph.constant(Limits::quiet_NaN())));
  }
  [[nodiscard]] Expr is_sound() const {
    return is_missing ? either(is_finite(value), *is_missing) : is_finite(value);
  }
};

// A derivative that is asked for: the leaves that move, and how fast.
struct Sensitivity {
  std::string name;
  std::vector<Expr> variables;
  std::vector<Expr> rates;
  // What moves, where the one variable is a parameter that is added to it. The start time has none.
  std::optional<Expr> value = {};
};

struct Observation {
  std::vector<Tracker> trackers;
  std::vector<double> windows;  // the times at which they open
  bool observes_laws = false;

  std::vector<Observable> observables;  // under constraints, the last counts the fallbacks
  std::vector<std::pair<std::size_t, std::size_t>> covariances;  // wanted between observables
  std::optional<Expr> stop;
  bool is_resampled = false;  // its observables are then those of kernel::particle_column
  std::vector<Sensitivity> sensitivities;
  std::vector<Curve> curves;
  Derivation derivation;
  std::vector<std::size_t> perturbed;  // the variables whose growth a tracker follows

  [[nodiscard]] std::size_t curve_cells() const {
    std::size_t cells = 0;
    for (const Curve& curve : curves) cells += curve.cells();
    return cells;
  }

  // Those that the kernel carries: all, unless no observable has a use for them.
  [[nodiscard]] std::span<const Sensitivity> tangents() const {
    const bool is_of_use = std::ranges::any_of(
        observables, [](const Observable& own) { return !own.is_internal && !own.jumps; });
    return is_of_use ? sensitivities : std::span<const Sensitivity>();
  }

  // The one that the Memory leaf of this index reads.
  [[nodiscard]] const Tracker& tracker_at(int slot) const {
    return trackers[static_cast<std::size_t>(slot / 2)];
  }
};

}  // namespace stiction::model
