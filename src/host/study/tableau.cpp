#include "host/study/tableau.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "host/support/limits.hpp"

namespace stiction::study {
namespace {

// Tableaux are published to 12 digits or more.
constexpr double tableau_rounding = 1e-10;

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

std::vector<double> numbers_of(Scope& scope, const std::vector<Field>& items) {
  std::vector<double> values;
  for (const Field& item : items) values.push_back(scope.number(item));
  return values;
}

// The whole square, or the part below the diagonal, with or without its empty first row.
std::vector<std::vector<double>> read_rows(Scope& scope, const Field& field, std::size_t stages) {
  const std::vector<Field> rows = field.items();
  const std::size_t first_length = rows.empty() ? 0 : rows[0].items().size();
  const bool skips_first = rows.size() + 1 == stages && first_length == 1;
  const bool is_triangle = skips_first || first_length == 0;
  if (rows.size() != stages && !skips_first) {
    field.fail(fmt::format("there are {} rows here. Give {}: one for each weight in \"b\".",
                           rows.size(), stages));
  }
  std::vector<std::vector<double>> a(skips_first ? 1 : 0);
  for (const Field& row : rows) {
    const std::vector<Field> items = row.items();
    const std::size_t wanted = is_triangle ? a.size() : stages;
    if (items.size() != wanted) {
      row.fail(fmt::format(
          "there are {} values here. Give {}: each row has one for each weight in \"b\", or, in an "
          "explicit method, each has only those left of the diagonal.",
          items.size(), wanted));
    }
    a.push_back(numbers_of(scope, items));
  }
  for (std::vector<double>& row : a) row.resize(stages, 0);
  return a;
}

void check_nodes(Scope& scope, const Field& field, const schemes::Tableau& tableau) {
  const std::vector<Field> items = field.items();
  if (items.size() != tableau.stages()) {
    field.fail(fmt::format("there are {} values here. Give {}, or remove \"c\".", items.size(),
                           tableau.stages()));
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (std::abs(scope.number(items[i]) - tableau.node(i)) <= tableau_rounding) continue;
    items[i].fail(fmt::format(
        "this is not the sum of its row of \"a\", which is {}. Correct the row, or remove \"c\".",
        tableau.node(i)));
  }
}

}  // namespace

schemes::Tableau read_tableau(Scope& scope, const Field& scheme) {
  if (!scheme.is_object()) {
    scheme.fail(
        R"(this needs a tableau. Write {"name": "runge-kutta", "a": [[0, 0], ["1/2", 0]], "b": [0, 1]}.)");
  }
  const Field weights = scheme.at("b");
  const std::vector<Field> items = weights.items();
  if (items.empty() || items.size() > limits::tableau_stages) {
    weights.fail(fmt::format("there are {} stages here. Give from 1 to the limit of {}.",
                             items.size(), limits::tableau_stages));
  }
  schemes::Tableau tableau{read_rows(scope, scheme.at("a"), items.size()),
                           numbers_of(scope, items)};
  if (!(std::abs(sum_of(tableau.b) - 1) <= tableau_rounding)) {
    weights.fail(fmt::format(
        "the weights add up to {}, not 1, so the method would solve another equation. Check them, "
        "and write a fraction as \"1/3\".",
        sum_of(tableau.b)));
  }
  if (const auto nodes = scheme.find("c")) check_nodes(scope, *nodes, tableau);
  return tableau;
}

}  // namespace stiction::study
