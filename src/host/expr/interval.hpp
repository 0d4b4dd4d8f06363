// Interval arithmetic: bounds on an expression, and on its slope, over a span of time.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "host/expr/graph.hpp"

namespace stiction::expr {

// Unbounded unless it is given ends. Neither is ever NaN.
struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool is_point() const { return low == high; }
  [[nodiscard]] bool holds(double value) const { return low <= value && value <= high; }
  [[nodiscard]] double width() const { return is_point() ? 0 : high - low; }
  [[nodiscard]] double magnitude() const { return -low > high ? -low : high; }
};

struct Bounds {
  Interval value;  // holds what Program gives, wherever no operation gives NaN
  Interval slope;  // holds every difference quotient, to rounding, so is unbounded across a jump
};

// One expression, laid out for bounding many times. Any leaf but the time, the step and a parameter
// is unbounded, and so is an operation that has no rule here.
class IntervalProgram {
 public:
  explicit IntervalProgram(Expr root);

  [[nodiscard]] std::size_t size() const { return instructions_.size(); }

  Bounds operator()(std::span<const double> parameters, Interval time, Interval step);

 private:
  struct Instruction {
    Op op;
    std::array<std::uint32_t, 3> operands;  // or a leaf's index
  };

  std::vector<Instruction> instructions_;
  std::vector<Bounds> registers_;  // one for each instruction
};

}  // namespace stiction::expr
