#include "host/schemes/noise_rates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "host/expr/derivative.hpp"
#include "host/expr/evaluate.hpp"
#include "host/model/probe_values.hpp"
#include "host/support/text.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

// Points of many sizes: near the start, positive, and of either sign.
class Probes {
 public:
  static constexpr std::uint32_t count = 210;

  Probes(const Model& model, bool varies_sweep, double unit = 1)
      : model_(model),
        unit_(unit),
        varies_sweep_(varies_sweep),
        start_(model.dynamics.initial),
        parameters_(model.parameter_values()),
        draws_(2 * model.symbols.draws.size()),
        states_(model.symbols.states.size()),
        filtered_(model.dynamics.filters.size()) {}

  // Valid until the next call. Filtered noise is given as Arguments::probe.
  expr::Inputs at(std::uint32_t probe) {
    const double scale = unit_ * std::pow(10.0, static_cast<double>(probe % 7) - 3);
    const std::uint32_t kind = probe % 3;
    for (std::size_t i = 0; varies_sweep_ && i < parameters_.size(); ++i) {
      const Parameter& parameter = model_.symbols.parameters[i];
      if (parameter.is_swept) {
        parameters_[i] = parameter.value + (kind == 0 ? 0 : scale * random_.either_sign());
      }
    }
    for (std::size_t i = 0; i < draws_.size(); ++i) draws_[i] = random_.drawn(i);
    for (double& value : filtered_) value = scale * random_.either_sign();
    expr::Inputs inputs{.parameters = parameters_,
                        .time = std::pow(10.0, 4 * random_.either_sign()),
                        .draws = draws_,
                        .arguments = filtered_};
    const std::span<const double> start = start_(inputs);
    for (std::size_t i = 0; i < states_.size(); ++i) {
      states_[i] = (kind == 0 ? start[i] : 0) +
                   scale * (kind == 1 ? random_.uniform() : random_.either_sign());
    }
    inputs.states = states_;
    return inputs;
  }

 private:
  const Model& model_;
  double unit_;
  bool varies_sweep_;
  expr::Program start_;
  std::vector<double> parameters_;
  std::vector<double> draws_;
  std::vector<double> states_;
  std::vector<double> filtered_;
  ProbeValues random_;
};

// The two sides of each bracket, and then the size of each noise's rate along itself.
std::vector<Expr> probed_values(const Model& model, const std::vector<NoiseRate>& rates,
                                const std::vector<Bracket>& brackets) {
  std::vector<Expr> values;
  for (const Bracket& bracket : brackets) {
    values.insert(values.end(), {bracket.forward, bracket.backward});
  }
  values.resize(values.size() + model.symbols.noises.size(), model.constant(0));
  for (const NoiseRate& rate : rates) {
    if (rate.along != rate.of) continue;
    Expr& size = values[2 * brackets.size() + rate.of];
    size = expr::plus(size, call(Op::Abs, rate.value));
  }
  return expr::substitute(values, [&](Expr node) -> std::optional<Expr> {
    if (!node.depends_on(on::filters)) return node;
    if (expr::info(node.op()).arity > 0) return std::nullopt;
    return model.arguments().probe(static_cast<std::size_t>(node.index()));
  });
}

// A bracket whose sides differ at some probe, or that `must_exist` and do at none.
const Bracket* find_breach(const std::vector<Bracket>& brackets, expr::Program& program,
                           Probes probes, bool must_exist = true) {
  std::vector<bool> is_seen(brackets.size(), !must_exist);
  for (std::uint32_t probe = 0; probe < Probes::count; ++probe) {
    const std::span<const double> values = program(probes.at(probe));
    const std::span<const double> sizes = values.subspan(2 * brackets.size());
    for (std::size_t i = 0; i < brackets.size(); ++i) {
      const double forward = values[2 * i];
      const double backward = values[2 * i + 1];
      const double rounding =
          1e-9 * (std::abs(forward) + std::abs(backward)) +
          1e-12 * std::sqrt(sizes[brackets[i].first] * sizes[brackets[i].second]);
      if (!std::isfinite(rounding)) continue;
      if (std::abs(forward - backward) > rounding) return &brackets[i];
      is_seen[i] = true;
    }
  }
  const auto unseen = std::find(is_seen.begin(), is_seen.end(), false);
  return unseen == is_seen.end() ? nullptr
                                 : &brackets[static_cast<std::size_t>(unseen - is_seen.begin())];
}

// Probes span seven decades about their unit. These units reach the model's numbers beyond those.
std::set<double> far_units(const Model& model, const std::vector<Expr>& values) {
  std::set<double> units;
  for (const Expr node : expr::postorder(values)) {
    if (node.op() != Op::Parameter && !node.is_constant()) continue;
    const double value =
        node.is_constant() ? node.value()
                           : model.symbols.parameters[static_cast<std::size_t>(node.index())].value;
    const double decades = 7 * std::round(std::log10(std::abs(value)) / 7);
    if (decades == 0 || !std::isfinite(decades)) continue;
    units.insert({std::pow(10.0, decades), std::pow(10.0, -decades)});
  }
  return units;
}

// Rounding can mislead a probe so far out, so this does not refuse.
void warn_of_far_breach(const Request& request, const std::vector<Bracket>& brackets,
                        const std::vector<Expr>& values, expr::Program& program) {
  const Model& model = request.model();
  for (const double unit : far_units(model, values)) {
    const Bracket* breach = find_breach(brackets, program, Probes(model, false, unit), false);
    if (breach == nullptr) continue;
    request.builder.warn(
        "reduced-order",
        fmt::format("the noises {} and {} do not commute where the variables are about {:.0e}, so "
                    "milstein has order 1/2 there. Use euler, which has that order for less work.",
                    printable(model.symbols.noises[breach->first]),
                    printable(model.symbols.noises[breach->second]), unit));
    return;
  }
}

}  // namespace

std::vector<NoiseRate> noise_rates(const Model& model, const expr::Predicate& wanted) {
  const auto& noise = model.dynamics.noise;
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> readers(
      model.symbols.states.size());
  for (std::size_t k = 0; k < noise.size(); ++k) {
    for (std::size_t entry = 0; entry < noise[k].size(); ++entry) {
      const Expr value = noise[k][entry].value;
      if (!wanted(value)) continue;
      for (const int state : expr::leaves({&value, 1}, Op::State)) {
        readers[static_cast<std::size_t>(state)].emplace_back(k, entry);
      }
    }
  }
  std::vector<NoiseRate> rates;
  for (std::size_t j = 0; j < noise.size(); ++j) {
    std::vector<Expr> variables;
    std::vector<Expr> column;
    std::set<std::pair<std::size_t, std::size_t>> moved;
    for (const auto& [state, value] : noise[j]) {
      variables.push_back(model.state(state));
      column.push_back(value);
      moved.insert(readers[state].begin(), readers[state].end());
    }
    std::vector<Expr> entries;
    for (const auto& [k, entry] : moved) entries.push_back(noise[k][entry].value);
    const std::vector<Expr> derivatives = expr::directional_derivative(entries, variables, column);
    auto derivative = derivatives.begin();
    for (const auto& [k, entry] : moved) {
      if (!derivative->is(0)) rates.push_back({j, k, noise[k][entry].index, *derivative});
      ++derivative;
    }
  }
  return rates;
}

std::vector<Bracket> doubtful_brackets(const std::vector<NoiseRate>& rates, Expr zero) {
  std::map<std::tuple<std::size_t, std::size_t, std::size_t>, Bracket> all;
  for (const NoiseRate& rate : rates) {
    if (rate.along == rate.of) continue;
    const auto [first, second] = std::minmax(rate.along, rate.of);
    Bracket& bracket =
        all.try_emplace({first, second, rate.state}, Bracket{first, second, rate.state, zero, zero})
            .first->second;
    (rate.along == first ? bracket.forward : bracket.backward) = rate.value;
  }
  std::vector<Bracket> doubtful;
  for (const auto& [key, bracket] : all) {
    if (!bracket.forward.same_as(bracket.backward)) doubtful.push_back(bracket);
  }
  return doubtful;
}

void add_second_order_terms(const std::vector<NoiseRate>& rates, std::vector<Expr>& sums) {
  for (const NoiseRate& rate : rates) {
    expr::Graph& graph = rate.value.graph();
    const auto [first, second] = std::minmax(rate.along, rate.of);
    // One root along another is 0/0 where both vanish. The term has mean 0, and is left out there.
    const Expr value =
        first == second ? rate.value : choose(is_finite(rate.value), rate.value, graph.constant(0));
    const Expr increments =
        0.5 * Arguments(graph).increment(first) * Arguments(graph).increment(second);
    sums[rate.state] = expr::plus(sums[rate.state], value * increments);
  }
}

void require_commuting(const Request& request, const std::vector<NoiseRate>& rates) {
  const Model& model = request.model();
  const std::vector<Bracket> brackets = doubtful_brackets(rates, model.constant(0));
  if (brackets.empty()) return;
  const std::vector<Expr> values = probed_values(model, rates, brackets);
  expr::Program program(values);
  if (find_breach(brackets, program, Probes(model, true)) == nullptr) {
    return warn_of_far_breach(request, brackets, values, program);
  }

  // They may still commute at this sweep point, and then each other point is judged apart.
  for (const Expr node : expr::postorder(values)) {
    if (node.op() == Op::Parameter) request.builder.fix(node);
  }
  const Bracket* breach = find_breach(brackets, program, Probes(model, false));
  if (breach == nullptr) return;
  throw InputError(
      request.place,
      fmt::format(
          "milstein needs noises that commute, and {0} and {1} do not: on {2}, the noise {1} "
          "changes "
          "along {0} at the rate {3}, but {0} along {1} at the rate {4}. Order 1 would need their "
          "Levy area. Use euler or heun, which have order 1/2 on any noise.",
          printable(model.symbols.noises[breach->first]),
          printable(model.symbols.noises[breach->second]),
          quote(model.symbols.states[breach->state]), printable(model.formula(breach->forward)),
          printable(model.formula(breach->backward))));
}

}  // namespace stiction::schemes
