#include "host/study/derive.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/expr/derivative.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

std::size_t observable_named(const Model& model, const expr::Syntax& given,
                             expr::Lowering& lowering) {
  const std::string name = given.kind == expr::Syntax::Kind::Name ? lowering.spell(given) : "";
  std::vector<std::string> known;
  for (const Observable& observable : model.observation.observables) {
    if (observable.is_internal) break;
    if (observable.name == name) return known.size();
    known.push_back(observable.name);
  }
  throw expr::ExpressionError{
      given.offset,
      fmt::format(R"(this takes the name of an observable that is no curve. {} Name any other )"
                  R"(expression in "observe" first.)",
                  suggestion(name, known))};
}

std::size_t add_product(Derivation& derivation, Derivation::Product product) {
  const auto found = std::ranges::find(derivation.products, product);
  if (found != derivation.products.end())
    return static_cast<std::size_t>(found - derivation.products.begin());
  derivation.products.push_back(product);
  return derivation.products.size() - 1;
}

Expr add_statistic(Builder& builder, Derivation::Statistic statistic, std::size_t offset) {
  Observation& observation = builder.observation();
  Derivation& derivation = observation.derivation;
  const auto found = std::ranges::find_if(derivation.statistics, [&](const auto& other) {
    return other.first == statistic.first && other.second == statistic.second;
  });
  const auto index = static_cast<std::size_t>(found - derivation.statistics.begin());
  if (index == limits::derived_statistics) {
    throw expr::ExpressionError{
        offset, fmt::format("there are more means, variances and covariances than the limit of "
                            "{}. Derive from fewer.",
                            limits::derived_statistics)};
  }
  if (found == derivation.statistics.end()) {
    const std::size_t a = statistic.first;
    const std::size_t b = statistic.second.value_or(a);
    const bool may_be_missing =
        observation.observables[a].is_missing || observation.observables[b].is_missing;
    if (may_be_missing) statistic.presence = add_product(derivation, {a, b, 0});
    statistic.of_first = add_product(derivation, {a, may_be_missing ? b : a, 1});
    statistic.of_second = add_product(derivation, {b, may_be_missing ? a : b, 1});
    if (statistic.second) statistic.of_both = add_product(derivation, {a, b, 2});
    derivation.statistics.push_back(statistic);
  }
  return builder.model().arguments().statistic(index);
}

void add_statistic_functions(Scope& scope) {
  Builder& builder = scope.builder();
  const auto add = [&](const std::string& name, std::size_t arity, const char* usage) {
    scope.table().add_function(
        name, [&builder, name, arity, usage](const expr::Syntax& call, expr::Lowering& lowering) {
          expr::Lowering::require_arguments(call, arity, usage);
          const std::size_t first = observable_named(builder.model(), call.parts.front(), lowering);
          const std::size_t last = observable_named(builder.model(), call.parts.back(), lowering);
          return add_statistic(
              builder,
              name == "mean" ? Derivation::Statistic{first, std::nullopt}
                             : Derivation::Statistic{std::min(first, last), std::max(first, last)},
              call.offset);
        });
  };
  add("mean", 1, "mean(observable)");
  add("var", 1, "var(observable)");
  add("cov", 2, "cov(observable, observable)");
}

Expr read_figure(Scope& scope, const Entry& entry) {
  const Expr value =
      scope.expression(entry.value, on::anything_observed | on::arguments, entry.locals);
  if (!value.depends_only_on(on::point | on::time | on::arguments)) {
    entry.value.fail(
        "this differs from path to path. Use observables only within mean, var and cov, as in "
        "mean(x).");
  }
  return value;
}

void add_figure(Builder& builder, const Entry& entry, Expr value) {
  Derivation& derivation = builder.observation().derivation;
  Derivation::Figure figure{entry.name,
                            entry.value.is_text() ? entry.value.text() : entry.value.json_text(),
                            {},
                            {value}};
  std::vector<std::size_t> products;
  for (const int leaf : expr::leaves({&value, 1}, expr::Op::Argument)) {
    const auto index = static_cast<std::size_t>(leaf);
    figure.statistics.push_back(index);
    figure.terms.push_back(expr::derivative(value, builder.model().arguments().statistic(index)));
    std::ranges::copy(derivation.statistics[index].products(), std::back_inserter(products));
  }
  for (const std::size_t lower : products) {
    for (const std::size_t upper : products) {
      if (lower < upper) derivation.pairs.try_emplace({lower, upper}, derivation.pairs.size());
    }
  }
  derivation.figures.push_back(std::move(figure));
}

}  // namespace

void read_derived(Scope& scope, const Field& derive) {
  add_statistic_functions(scope);
  std::vector<Entry> entries = scope.entries(derive);
  if (entries.size() > limits::derived_figures)
    derive.fail(too_many("derived figures", limits::derived_figures));
  std::ranges::sort(entries, naturally_before, &Entry::name);
  // One may use another, as observables do.
  for (const Entry& entry : entries)
    scope.table().add_observable(entry.name, [&scope, entry] { return read_figure(scope, entry); });
  for (const Entry& entry : entries) add_figure(scope.builder(), entry, read_figure(scope, entry));
}

}  // namespace stiction::study
