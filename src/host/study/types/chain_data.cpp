#include "host/study/types/chain_data.hpp"

#include <fmt/core.h>

#include <optional>
#include <string>

#include "host/expr/evaluate.hpp"
#include "host/study/types/column.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using End = ChainData::End;
using When = Requirement::When;

// The number of sites, and the key that set it.
class SiteCount {
 public:
  // `extra` is how many more values than sites the key has.
  void agree(const Column& column, std::size_t extra = 0) {
    if (!column.size()) return;
    const std::size_t size = *column.size();
    if (source_.empty() && size > extra) {
      if (size - extra > limits::chain_sites) {
        column.field().fail(fmt::format("a chain of {} sites is past the limit of {}. Use fewer.",
                                        size - extra, limits::chain_sites));
      }
      sites_ = size - extra;
      source_ = column.field().path();
    }
    if (size == sites_ + extra) return;
    column.field().fail(
        fmt::format("there are {} values here, but the chain has {} sites{}. Give {}: {}.", size,
                    sites_, source_.empty() ? "" : ", by " + source_, sites_ + extra,
                    extra == 0 ? "one for each site"
                               : "a spring on the left of each site, and one to the end"));
  }

  // From here on the count is fixed: where no key has set it, at 1.
  std::size_t settle() {
    if (source_.empty()) source_ = "its stiffness, thresholds and masses";
    return sites_;
  }

 private:
  std::size_t sites_ = 1;
  std::string source_;
};

std::vector<Expr> values_of(const Column& column, std::size_t count) {
  std::vector<Expr> values;
  for (std::size_t i = 0; i < count; ++i) values.push_back(column[i]);
  return values;
}

// Only a mass of 0 shapes the model, so that positive ones can differ from lane to lane.
bool is_massless(Scope& scope, Expr mass) {
  if (mass.depends_on(on::chance)) return false;
  return expr::evaluate(mass, {.parameters = scope.model().parameter_values()}) == 0 &&
         scope.builder().fix(mass) == 0;
}

std::size_t count_massless(Scope& scope, const Column& masses, std::size_t sites) {
  std::size_t massless = 0;
  for (std::size_t i = 0; i < sites; ++i) {
    if (is_massless(scope, masses[i])) {
      ++massless;
      continue;
    }
    scope.builder().require(
        both(masses[i] > 0.0, is_finite(masses[i])), masses.item(i).place(),
        masses[i].depends_on(on::sweep)
            ? "a mass must be positive or 0, and a sweep that holds a mass of 0 must "
              "begin with it. Check the sweep's values."
            : "a mass must be positive, or else 0 on every path. Check its value.",
        masses[i], When::AtStart);
  }
  if (massless != 0 && massless != sites &&
      (massless != sites - 1 || is_massless(scope, masses[sites - 1]))) {
    masses.field().fail(
        fmt::format("{} of the {} masses are 0. Make them all positive (dynamic), only the last "
                    "(semi-dynamic), or all zero (quasistatic).",
                    massless, sites));
  }
  return massless;
}

void read_end(Scope& scope, const std::optional<Field>& end, ChainData& chain) {
  chain.end_value = scope.model().constant(0);
  if (!end) return;
  const bool is_one_key = end->is_object() && end->keys().size() == 1;
  if (!is_one_key) {
    if (end->is_text() && lowercase(end->text()) == "clamped") return;
    end->fail(R"(this is not a valid end. Write "clamped", {"force": e} or {"displacement": e}; )"
              R"(a free end is {"force": 0}.)");
  }
  end->allow_only({"force", "displacement"});
  chain.end = end->find("force") ? End::Force : End::Displacement;
  chain.end_value = scope.expression(end->at(end->keys()[0]), on::forcing);
}

// A massless site is in equilibrium at every instant, so it needs a spring to something that is
// held, and a load that is known before it moves.
void check_massless(Scope& scope, const ChainData& chain, const Field& model) {
  for (std::size_t i = 0; i < chain.massless; ++i) {
    if (!chain.forces[i].depends_on(on::state)) continue;
    model.at("forces").fail(
        fmt::format("site {} has no mass, so its force may depend on time and inputs, but not on "
                    "the variables. "
                    "Remove them, or give the sites masses.",
                    i + 1));
  }
  if (chain.massless == 0) return;
  const bool is_free = chain.massless == chain.sites() && chain.end == End::Force;
  Expr gaps = scope.model().constant(is_free ? 1 : 0);
  for (std::size_t i = 0; i < chain.massless + (is_free ? 0 : 1); ++i) {
    gaps = plus(gaps, equal(chain.stiffness[i], scope.model().constant(0)));
  }
  scope.builder().require(gaps < scope.model().constant(2), model.at("stiffness").place(),
                          "springs of zero stiffness leave some massless sites tied to nothing, so "
                          "they have no equilibrium. Give those springs a positive stiffness.",
                          scope.model().constant(0), When::AtStart);
}

}  // namespace

// The number of sites must be known before the variables, which the later keys may use.
ChainData read_chain_data(Scope& scope, const Field& model) {
  const Column stiffness(scope, model.at("stiffness"), on::path);
  const Column masses(scope, model.at("masses"), on::path);
  const Column thresholds(scope, model.at("thresholds"), on::forcing);
  SiteCount count;
  count.agree(thresholds);
  count.agree(masses);
  count.agree(stiffness, 1);
  const std::size_t sites = count.settle();

  ChainData chain;
  chain.massless = count_massless(scope, masses, sites);
  for (std::size_t i = 0; i < sites; ++i) scope.table().add_state(fmt::format("x{}", i + 1), model);
  for (std::size_t i = chain.massless; i < sites; ++i) {
    scope.table().add_state(fmt::format("v{}", i + 1), model);
  }
  chain.stiffness = values_of(stiffness, sites + 1);
  chain.masses = values_of(masses, sites);
  chain.thresholds = values_of(thresholds, sites);
  for (std::size_t i = 0; i <= sites; ++i) {
    require_not_negative(scope, stiffness[i], stiffness.item(i), "a stiffness");
    if (i < sites) require_not_negative(scope, thresholds[i], thresholds.item(i), "a threshold");
  }

  const auto optional_column = [&](const std::string& key) {
    const auto field = model.find(key);
    if (!field) return std::vector(sites, scope.model().constant(0));
    const Column column(scope, *field, on::dynamics);
    count.agree(column);
    return values_of(column, sites);
  };
  chain.forces = optional_column("forces");
  chain.noise = optional_column("noise");
  read_end(scope, model.find("end"), chain);
  check_massless(scope, chain, model);
  return chain;
}

}  // namespace stiction::study
