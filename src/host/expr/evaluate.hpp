// Evaluating expressions on the host, in double precision, with the kernels' own functions.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "host/expr/graph.hpp"

namespace stiction::expr {

double compute(Op op, double a, double b, double c);

// The values of the leaves, by index. Filtered noise is at its mean, 0, and any other leaf with no
// value here is NaN.
struct Inputs {
  std::span<const double> parameters = {};
  double time = 0;
  double step = 0;
  std::span<const double> states = {};
  std::span<const double> draws = {};
  std::span<const double> arguments = {};
};

// Expressions laid out for evaluating many times. It keeps no reference to the graph.
class Program {
 public:
  Program() = default;
  explicit Program(std::span<const Expr> roots);

  [[nodiscard]] std::size_t size() const { return roots_.size(); }

  // The values of the roots, valid until the next call.
  std::span<const double> operator()(const Inputs& inputs);

  struct Instruction {
    Op op;
    std::array<std::uint32_t, 3> operands;  // or a leaf's index
    std::uint32_t result;
  };

 private:
  std::vector<Instruction> instructions_;
  std::vector<std::uint32_t> roots_;
  std::vector<double> registers_;
  std::vector<double> values_;
  std::vector<std::shared_ptr<const Signal>> signals_;
};

double evaluate(Expr expression, const Inputs& inputs);

}  // namespace stiction::expr
