#include "host/codegen/function_printer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "host/codegen/shared_work.hpp"
#include "host/expr/print.hpp"
#include "kernels/launch.hpp"

namespace stiction::codegen {
namespace {

using expr::Expr;
using expr::Op;
namespace on = expr::on;

// A longer function is compiled once and called, which costs it little and saves seconds of
// compiling.
constexpr std::size_t longest_inlined = 300;

}  // namespace

FunctionPrinter::FunctionPrinter(const model::Model& model, Layout layout)
    : model_(model), layout_(std::move(layout)) {
  // kernel::Block reads the step and its root there, with their tangents.
  if (layout_.parts > 1) {
    needs_.signals[model.step_size()];
    needs_.signals[call(Op::Sqrt, model.step_size())];
  }
  if (layout_.is_plain_run) needs_.angles = shared_angles(model);
}

std::size_t FunctionPrinter::first_signal() const {
  return kernel::row::header + model_.observation.windows.size();
}

std::size_t FunctionPrinter::cell_of(Expr signal) {
  needs_.time_at_every_step = true;
  return first_signal() + layout_.parts * needs_.signals[signal];
}

std::string FunctionPrinter::spell(Expr node, bool hoists_chance) {
  const auto index = static_cast<std::size_t>(node.index());
  if (node.depends_only_on(on::point))
    return fmt::format("at.constants[{}]", needs_.constants[node]);
  if (node.depends_only_on(on::path) && hoists_chance) {
    return fmt::format("at.constants[first_derived + {}]", needs_.derived[node]);
  }
  if (layout_.parts == 1 && node.op() == Op::Time) return "at.cell(row::time)";
  if (layout_.parts == 1 && node.op() == Op::StepSize) return "at.cell(row::step)";
  switch (node.op()) {
    case Op::Filtered: return fmt::format("at.filtered[{}]", index);
    case Op::State: return fmt::format("x[{}]", index);
    case Op::Memory:
      return fmt::format("x[{}]", model_.symbols.states.size() +
                                      2 * layout_.tracker_places[index / 2] + index % 2);
    case Op::Draw:
    case Op::Argument: return fmt::format("arguments[{}]", index);
    default:
      return fmt::format("at.signal({})", first_signal() + layout_.parts * needs_.signals[node]);
  }
}

std::string FunctionPrinter::scope_of(Expr node) const {
  const bool is_sine = node.op() == Op::Sin || node.op() == Op::Cos;
  const auto angle = is_sine ? needs_.angles.find(node.operand(0).id()) : needs_.angles.end();
  return angle == needs_.angles.end() ? "" : fmt::format("at.angles[{}].", angle->second);
}

// What is worked out ahead, or is the same for all paths at one time, is not printed here.
std::string FunctionPrinter::operator()(std::string_view name, std::span<const Expr> outputs,
                                        Runs runs) {
  if (runs >= Runs::AtFirings && !needs_.time_at_every_step) {
    needs_.time_at_every_step = !expr::leaves(outputs, Op::Time).empty();
  }
  const bool hoists_chance = runs != Runs::OnNewPath;
  std::unordered_set<std::uint32_t> step_constants;
  if (runs == Runs::InTheScheme || runs == Runs::OnNewStep)
    step_constants = step_constant_nodes(outputs);
  // Gathered coefficients would widen every row of the time table.
  const auto is_gathered = [&](Expr node) {
    return layout_.gathers_step && step_constants.contains(node.id()) &&
           (node.op() == Op::Multiply || node.op() == Op::Negate);
  };
  const auto is_from_host = [&](Expr node) {
    return node.depends_only_on(hoists_chance ? on::path : on::point) ||
           (node.depends_only_on(on::parameters | on::time) && !is_gathered(node));
  };
  const auto is_step_constant = [&](Expr node) {
    return runs == Runs::InTheScheme && layout_.is_plain_run &&
           step_constants.contains(node.id()) && (layout_.gathers_step || !is_from_host(node));
  };
  const auto is_supplied = [&](Expr node) { return is_from_host(node) || is_step_constant(node); };
  const auto text_of = [&](Expr node) {
    return is_step_constant(node)
               ? fmt::format("at.constants[first_step_constant + {}]", needs_.step_constants[node])
               : spell(node, hoists_chance);
  };
  const std::string body =
      expr::print_cpp(outputs, is_supplied, text_of, [this](Expr node) { return scope_of(node); });
  const auto statements = static_cast<std::size_t>(std::count(body.begin(), body.end(), '\n'));
  needs_.operations += statements;
  if (runs >= Runs::EveryStep) needs_.step_operations += statements;
  return fmt::format(
      "  template <class R>\n  static {} void {}(const Instant<R>& at, const R* x, const R* "
      "arguments, R* out) {{\n{}  }}\n",
      statements > longest_inlined ? "STICTION_OUTLINE" : "STICTION_INLINE", name, body);
}

}  // namespace stiction::codegen
