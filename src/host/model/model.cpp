#include "host/model/model.hpp"

#include "host/expr/print.hpp"

namespace stiction::model {

using expr::Op;

std::vector<Expr> Model::state_vector() const {
  std::vector<Expr> all;
  for (std::size_t i = 0; i < states.size(); ++i) all.push_back(state(i));
  return all;
}

std::vector<double> Model::parameter_values() const {
  std::vector<double> values;
  for (const Parameter& parameter : parameters) values.push_back(parameter.value);
  return values;
}

Expr Model::run_time_value(double value) {
  parameters.push_back({"", value});
  return graph->leaf(Op::Parameter, static_cast<int>(parameters.size()) - 1);
}

Expr Model::at_start(Expr expression) const {
  return expr::substitute({&expression, 1}, [this](Expr node) -> std::optional<Expr> {
    if (!node.depends_on(expr::on::state)) return node;
    if (node.op() == Op::State) return initial[static_cast<std::size_t>(node.index())];
    return std::nullopt;
  })[0];
}

std::string Model::formula(Expr expression, bool opens_root) const {
  return expr::print_formula(expression, [&](Expr node) -> std::string {
    const auto index = static_cast<std::size_t>(node.index());
    const auto label = labels.find(node.id());
    if (label != labels.end() && !(opens_root && node.same_as(expression))) return label->second;
    switch (node.op()) {
      case Op::Parameter: return parameters[index].name;
      case Op::State: return states[index];
      case Op::Time: return "t";
      case Op::Draw: return index % 2 == 0 ? "normal(0, 1)" : "uniform(0, 1)";
      default: return expr::info(node.op()).arity == 0 ? "?" : "";
    }
  });
}

// FNV-1a. A key that comes from the name, not from a position, lets one add a stream without
// shifting the others.
std::uint64_t stream_key(std::uint64_t seed, const std::string& name) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
  return seed ^ hash;
}

}  // namespace stiction::model
