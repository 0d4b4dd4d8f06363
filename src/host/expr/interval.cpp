#include "host/expr/interval.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include "host/expr/evaluate.hpp"

namespace stiction::expr {
namespace {

// The ends are worked out as Program would. Correct rounding keeps order, so arithmetic needs no
// margin, and a comparison stays decided right up to its switch.

constexpr Interval exactly(double value) { return {value, value}; }

constexpr Interval undecided{0, 1};

Interval spanning(double a, double b) {
  return std::isnan(a) || std::isnan(b) ? Interval() : Interval{std::min(a, b), std::max(a, b)};
}

Interval hull(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Interval operator-(Interval a) { return {-a.high, -a.low}; }
Interval operator+(Interval a, Interval b) { return spanning(a.low + b.low, a.high + b.high); }
Interval operator-(Interval a, Interval b) { return a + -b; }

Interval operator*(Interval a, Interval b) {
  // An infinite end stands for large numbers, which 0 takes to 0.
  const auto product = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  return hull(spanning(product(a.low, b.low), product(a.low, b.high)),
              spanning(product(a.high, b.low), product(a.high, b.high)));
}

// For an operation that is monotone in each operand.
Interval at_corners(Op op, Interval a, Interval b) {
  return hull(spanning(compute(op, a.low, b.low, 0), compute(op, a.low, b.high, 0)),
              spanning(compute(op, a.high, b.low, 0), compute(op, a.high, b.high, 0)));
}

Interval operator/(Interval a, Interval b) {
  return b.holds(0) ? Interval() : at_corners(Op::Divide, a, b);
}

Interval at_ends(Op op, Interval a) {
  return spanning(compute(op, a.low, 0, 0), compute(op, a.high, 0, 0));
}

// The elementary functions are monotone only to a few last places.
Interval widened(Interval a) {
  constexpr double margin = 0x1p-50;
  return {a.low * (a.low > 0 ? 1 - margin : 1 + margin),
          a.high * (a.high > 0 ? 1 + margin : 1 - margin)};
}

Interval within(Interval a, double low, double high) {
  return {std::clamp(a.low, low, high), std::clamp(a.high, low, high)};
}

Interval not_negative(Interval a) { return within(a, 0, Interval().high); }
Interval sizes(Interval a) { return {std::max({a.low, -a.high, 0.0}), a.magnitude()}; }
Interval squared(Interval a) { return sizes(a) * sizes(a); }

Interval wave(Op op, Interval a) {
  constexpr double turn = 2 * std::numbers::pi;
  if (!(a.width() < turn && a.magnitude() < 1e12)) return {-1, 1};
  const auto meets = [&](double phase) {
    const double slack = 1e-15 * (1 + a.magnitude());
    return std::floor(a.high / turn - phase + slack) >= a.low / turn - phase - slack;
  };
  const double crest = op == Op::Sin ? 0.25 : 0;
  const Interval ends = widened(at_ends(op, a));
  return {meets(crest + 0.5) ? -1 : ends.low, meets(crest) ? 1 : ends.high};
}

Interval raised(Interval base, Interval exponent) {
  if (base.low > 0) return widened(at_corners(Op::Power, base, exponent));
  if (!exponent.is_point()) return {};
  const bool is_whole = exponent.low == std::floor(exponent.low);
  const Interval size =
      widened(at_corners(Op::Power, is_whole ? sizes(base) : not_negative(base), exponent));
  if (!is_whole || std::fmod(exponent.low, 2) == 0) return size;
  return base.high < 0 ? -size : hull(-size, size);
}

Interval as_truth(Interval a) {
  return !a.holds(0) ? exactly(1) : a.is_point() ? exactly(0) : undecided;
}

Interval condition_bounds(Op op, Interval a, Interval b) {
  switch (op) {
    case Op::Less:
    case Op::LessEqual: return at_corners(op, a, b);
    case Op::Equal: return exactly(1) - as_truth(a - b);
    case Op::NotEqual: return as_truth(a - b);
    case Op::And:
    case Op::Or: return at_corners(op, as_truth(a), as_truth(b));
    case Op::Not: return exactly(1) - as_truth(a);
    default: return {};
  }
}

Bounds power_bounds(const Bounds& a, const Bounds& b) {
  const Interval value = raised(a.value, b.value);
  if (b.value.is_point()) {
    return {value, b.value * raised(a.value, b.value - exactly(1)) * a.slope};
  }
  if (!(a.value.low > 0)) return {value, {}};
  return {value, value * (b.slope * at_ends(Op::Log, a.value) + b.value * a.slope / a.value)};
}

Bounds extreme_bounds(Op op, const Bounds& a, const Bounds& b) {
  if (a.value.high <= b.value.low) return op == Op::Min ? a : b;
  if (b.value.high <= a.value.low) return op == Op::Min ? b : a;
  return {at_corners(op, a.value, b.value), hull(a.slope, b.slope)};
}

// Of a function of one operand, with its own derivative as the slope.
Bounds function_bounds(Op op, Interval a) {
  constexpr Interval one = exactly(1);
  const auto monotone = [op](Interval x) { return widened(at_ends(op, x)); };
  const auto root = [](Interval x) { return at_ends(Op::Sqrt, not_negative(x)); };
  switch (op) {
    case Op::Abs: return {sizes(a), a.low >= 0 ? one : a.high <= 0 ? -one : hull(-one, one)};
    case Op::Sqrt: return {root(a), exactly(0.5) / root(a)};
    case Op::Exp: return {monotone(a), monotone(a)};
    case Op::Log: return {monotone(not_negative(a)), one / a};
    case Op::Log10: return {monotone(not_negative(a)), exactly(std::numbers::log10e) / a};
    case Op::Log1p: return {monotone(within(a, -1, Interval().high)), one / (one + a)};
    case Op::Expm1: return {monotone(a), at_ends(Op::Exp, a)};
    case Op::Sin: return {wave(op, a), wave(Op::Cos, a)};
    case Op::Cos: return {wave(op, a), -wave(Op::Sin, a)};
    case Op::Tan:
      return wave(Op::Cos, a).holds(0) ? Bounds() : Bounds{monotone(a), one + squared(monotone(a))};
    case Op::Asin: return {monotone(within(a, -1, 1)), one / root(one - squared(a))};
    case Op::Acos: return {monotone(within(a, -1, 1)), -one / root(one - squared(a))};
    case Op::Atan: return {monotone(a), one / (one + squared(a))};
    case Op::Sinh: return {monotone(a), at_ends(Op::Cosh, sizes(a))};
    case Op::Cosh: return {monotone(sizes(a)), at_ends(Op::Sinh, a)};
    case Op::Tanh: return {monotone(a), one / squared(at_ends(Op::Cosh, sizes(a)))};
    case Op::Erf:
      return {monotone(a), exactly(2 * std::numbers::inv_sqrtpi) * at_ends(Op::Exp, -squared(a))};
    default: return {};
  }
}

Bounds operation_bounds(Op op, const Bounds& a, const Bounds& b, const Bounds& c) {
  if (is_condition(op)) return {condition_bounds(op, a.value, b.value), {}};
  switch (op) {
    case Op::Add: return {a.value + b.value, a.slope + b.slope};
    case Op::Subtract: return {a.value - b.value, a.slope - b.slope};
    case Op::Negate: return {-a.value, -a.slope};
    case Op::Multiply:
      // A square has one operand twice, and is never negative.
      return {&a == &b ? squared(a.value) : a.value * b.value,
              a.slope * b.value + a.value * b.slope};
    case Op::Divide: return {a.value / b.value, (a.slope - a.value / b.value * b.slope) / b.value};
    case Op::Power: return power_bounds(a, b);
    case Op::If:
      if (as_truth(a.value).is_point()) return a.value.holds(0) ? c : b;
      return {hull(b.value, c.value), {}};
    case Op::Sign:
    case Op::Floor: return {at_ends(op, a.value), {}};
    case Op::Min:
    case Op::Max: return extreme_bounds(op, a, b);
    case Op::Hypot:
      return {widened(at_corners(op, sizes(a.value), sizes(b.value))),
              Interval{-1, 1} * (sizes(a.slope) + sizes(b.slope))};
    case Op::Exprel:
      return {widened(at_corners(op, a.value, b.value)),
              at_corners(op, a.value, b.value + exactly(1)) * a.slope};
    case Op::Atan2: return {widened({-std::numbers::pi, std::numbers::pi}), {}};
    default: break;
  }
  if (info(op).arity != 1) return {};
  const Bounds outer = function_bounds(op, a.value);
  return {outer.value, outer.slope * a.slope};
}

}  // namespace

IntervalProgram::IntervalProgram(Expr root) {
  std::unordered_map<std::uint32_t, std::uint32_t> register_of;
  for (const Expr node : postorder({&root, 1})) {
    Instruction instruction{node.op(), {}};
    if (node.op() == Op::Parameter)
      instruction.operands[0] = static_cast<std::uint32_t>(node.index());
    for (int i = 0; i < info(node.op()).arity; ++i) {
      instruction.operands.at(static_cast<std::size_t>(i)) = register_of.at(node.operand(i).id());
    }
    register_of.emplace(node.id(), static_cast<std::uint32_t>(registers_.size()));
    instructions_.push_back(instruction);
    registers_.push_back(
        node.is_constant() ? Bounds{spanning(node.value(), node.value()), exactly(0)} : Bounds());
  }
}

Bounds IntervalProgram::operator()(std::span<const double> parameters, Interval time,
                                   Interval step) {
  for (std::size_t i = 0; i < instructions_.size(); ++i) {
    const auto& [op, operands] = instructions_[i];
    Bounds& result = registers_[i];
    if (op == Op::Time) {
      result = {time, exactly(1)};
    } else if (op == Op::StepSize) {
      result.value = step;
    } else if (op == Op::Parameter) {
      result.value = spanning(parameters[operands[0]], parameters[operands[0]]);
    } else if (op >= Op::Add) {
      result = operation_bounds(op, registers_[operands[0]], registers_[operands[1]],
                                registers_[operands[2]]);
      // What is fixed stays a single number, with no margin, so that an exponent can be whole.
      const auto is_fixed = [&](std::uint32_t operand) {
        return registers_[operand].value.is_point();
      };
      if (std::all_of(operands.begin(), operands.begin() + info(op).arity, is_fixed)) {
        const double value =
            compute(op, registers_[operands[0]].value.low, registers_[operands[1]].value.low,
                    registers_[operands[2]].value.low);
        result.value = spanning(value, value);
      }
    }
    if (result.value.is_point()) result.slope = exactly(0);
  }
  return registers_.back();
}

}  // namespace stiction::expr
