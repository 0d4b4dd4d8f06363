// Finding a step that misses a pulse: one in which a function of time passes beyond both its end
// values, by more than a quarter of its range at the grid's points.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "host/expr/evaluate.hpp"
#include "host/expr/interval.hpp"
#include "host/expr/signal.hpp"
#include "host/model/grid.hpp"

namespace stiction::checks {

struct Pulse {
  double time;
  double value;  // evaluated there, not bounded
  double width;  // at half its height
  double from;   // the step's two ends
  double to;
};

// The tallest, from the samples.
std::optional<Pulse> find_missed_pulse(const expr::Signal& record, const model::Grid& grid);

// Bisects the run, and discards the pieces whose bounds rule a missed pulse out.
class PulseSearch {
 public:
  // `function` is of time and parameters.
  explicit PulseSearch(expr::Expr function);

  // In operations, of one evaluation.
  [[nodiscard]] std::size_t cost() const { return bounds_.size(); }

  // It gives up after about so many `evaluations`. `steps` holds the lengths of the grid's steps.
  std::optional<Pulse> find(const model::Grid& grid, expr::Interval steps,
                            std::span<const double> parameters, std::int64_t evaluations);

 private:
  expr::Program values_;
  expr::IntervalProgram bounds_;
};

}  // namespace stiction::checks
