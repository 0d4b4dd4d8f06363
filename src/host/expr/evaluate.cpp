#include "host/expr/evaluate.hpp"

#include <limits>
#include <unordered_map>

#include "host/expr/signal.hpp"
#include "host/support/clones.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::expr {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

STICTION_INLINE double truth(bool holds) { return holds ? 1 : 0; }

STICTION_INLINE double operate(Op op, double a, double b, double c) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    case Op::Negate: return -a;
    case Op::Power: return kernel::pow(a, b);
    case Op::Fma: return kernel::fma(a, b, c);
    case Op::Less: return truth(a < b);
    case Op::LessEqual: return truth(a <= b);
    case Op::Equal: return truth(a == b);
    case Op::NotEqual: return truth(a != b);
    case Op::And: return truth(a != 0 && b != 0);
    case Op::Or: return truth(a != 0 || b != 0);
    case Op::Not: return truth(a == 0);
    case Op::If: return a != 0 ? b : c;
    case Op::Abs: return kernel::abs(a);
    case Op::Sign: return kernel::sign(a);
    case Op::Min: return kernel::min(a, b);
    case Op::Max: return kernel::max(a, b);
    case Op::Floor: return kernel::floor(a);
    case Op::Sqrt: return kernel::sqrt(a);
    case Op::Exp: return kernel::exp(a);
    case Op::Log: return kernel::log(a);
    case Op::Log10: return kernel::log10(a);
    case Op::Log1p: return kernel::log1p(a);
    case Op::Expm1: return kernel::expm1(a);
    case Op::Exprel: return kernel::exprel(a, b);
    case Op::Hypot: return kernel::hypot(a, b);
    case Op::Sin: return kernel::sin(a);
    case Op::Cos: return kernel::cos(a);
    case Op::Tan: return kernel::tan(a);
    case Op::Asin: return kernel::asin(a);
    case Op::Acos: return kernel::acos(a);
    case Op::Atan: return kernel::atan(a);
    case Op::Atan2: return kernel::atan2(a, b);
    case Op::Sinh: return kernel::sinh(a);
    case Op::Cosh: return kernel::cosh(a);
    case Op::Tanh: return kernel::tanh(a);
    case Op::Erf: return kernel::erf(a);
    default: return not_a_number;
  }
}

STICTION_INLINE double leaf_value(Op op, std::size_t index, const Inputs& inputs) {
  std::span<const double> values;
  switch (op) {
    case Op::Time: return inputs.time;
    case Op::StepSize: return inputs.step;
    case Op::Filtered: return 0;
    case Op::Parameter: values = inputs.parameters; break;
    case Op::State: values = inputs.states; break;
    case Op::Draw: values = inputs.draws; break;
    case Op::Argument: values = inputs.arguments; break;
    default: break;
  }
  return index < values.size() ? values[index] : not_a_number;
}

STICTION_CLONED void execute(std::span<const Program::Instruction> instructions,
                             const Inputs& inputs, const std::shared_ptr<const Signal>* signals,
                             double* registers) {
  for (const auto& [op, operands, result] : instructions) {
    if (op == Op::Record || op == Op::RecordSlope) {
      const Signal& signal = *signals[static_cast<std::size_t>(registers[operands[1]])];
      const double time = registers[operands[0]];
      registers[result] = op == Op::Record ? signal.at(time) : signal.slope(time);
      continue;
    }
    registers[result] = op < Op::Add ? leaf_value(op, operands[0], inputs)
                                     : operate(op, registers[operands[0]], registers[operands[1]],
                                               registers[operands[2]]);
  }
}

}  // namespace

double compute(Op op, double a, double b, double c) { return operate(op, a, b, c); }

Program::Program(std::span<const Expr> roots) : values_(roots.size()) {
  if (!roots.empty()) signals_ = roots[0].graph().signals();
  std::unordered_map<std::uint32_t, std::uint32_t> register_of;
  for (const Expr node : postorder(roots)) {
    Instruction instruction{node.op(), {}, static_cast<std::uint32_t>(registers_.size())};
    register_of.emplace(node.id(), instruction.result);
    registers_.push_back(node.is_constant() ? node.value() : 0);
    if (node.is_constant()) continue;
    instruction.operands[0] = static_cast<std::uint32_t>(node.index());
    for (int i = 0; i < info(node.op()).arity; ++i) {
      instruction.operands.at(static_cast<std::size_t>(i)) = register_of.at(node.operand(i).id());
    }
    instructions_.push_back(instruction);
  }
  for (const Expr root : roots) roots_.push_back(register_of.at(root.id()));
}

std::span<const double> Program::operator()(const Inputs& inputs) {
  execute(instructions_, inputs, signals_.data(), registers_.data());
  for (std::size_t i = 0; i < roots_.size(); ++i) values_[i] = registers_[roots_[i]];
  return values_;
}

double evaluate(Expr expression, const Inputs& inputs) {
  return Program({&expression, 1})(inputs)[0];
}

}  // namespace stiction::expr
