#include "host/study/observables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/checks/lint.hpp"
#include "host/study/curves.hpp"
#include "host/study/lyapunov.hpp"
#include "host/study/timing.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

struct Form {
  std::string key;
  Expr (Tracking::*follow)(Expr, double);
  bool waits_for_burn_in;
};

const std::vector<Form>& forms() {
  static const std::vector<Form> table{
      {"value", nullptr, false},
      {"max", &Tracking::maximum, true},
      {"min", &Tracking::minimum, true},
      {"integral", &Tracking::integral, true},
      {"average", &Tracking::average, true},
      {"first_time", &Tracking::first_time, false},
      {"lyapunov", nullptr, true},
  };
  return table;
}

const Form& form_of(const Field& field) {
  std::vector<std::string> keys;
  std::vector<const Form*> present;
  for (const Form& form : forms()) {
    keys.push_back(form.key);
    if (field.find(form.key)) present.push_back(&form);
  }
  std::ranges::copy(curve_forms(), std::back_inserter(keys));
  const std::string choices = listed(keys, "or");
  keys.insert(keys.end(), {"from", "histogram", "quantiles"});
  field.allow_only(keys);
  if (present.size() != 1) {
    field.fail(fmt::format("an observable has one form, but this has {}. Give one of {}.",
                           present.size(), choices));
  }
  return *present[0];
}

Expr read_form(const Draft& draft, const Entry& entry) {
  Scope& scope = draft.scope;
  const Timing& timing = draft.timing;
  if (!entry.value.is_object()) {
    return scope.expression(entry.value, on::anything_observed, entry.locals);
  }
  const Form& form = form_of(entry.value);
  const auto from = entry.value.find("from");
  const auto first_time_taken = [&] {
    if (from) return read_time_within(scope, *from, timing.grid, entry.locals);
    return form.waits_for_burn_in ? timing.burn_in : timing.grid.start();
  };
  if (form.key == "lyapunov") {
    if (draft.tracking.paths_can_stop()) {
      entry.value.fail(
          R"(this needs whole paths, which a "stop" or a target would end. Observe it in another study.)");
    }
    return read_lyapunov(scope, draft.tracking, draft.study.sweep, entry.value.at(form.key),
                         first_time_taken());
  }
  const Expr input =
      scope.expression(entry.value.at(form.key), on::anything_observed, entry.locals);
  if (form.follow == nullptr) {
    if (from) {
      from->fail(
          "a \"value\" is taken at the end, so it has no \"from\". Remove it, or use "
          "at(expression, time).");
    }
    return input;
  }
  if (form.follow == &Tracking::first_time) {
    checks::warn_of_odd_condition(scope.builder(), input,
                                  {entry.value.at(form.key).path(), entry.name});
  }
  return (draft.tracking.*form.follow)(input, first_time_taken());
}

Expr read_value(const Draft& draft, const Entry& entry) {
  return draft.tracking.for_observable(entry.name, [&] { return read_form(draft, entry); });
}

std::vector<double> read_edges(Scope& scope, const Field& histogram) {
  histogram.allow_only({"range", "bins"});
  const Field range = histogram.at("range");
  const std::vector<Field> ends = range.items();
  if (ends.size() != 2) range.fail("a range has two ends. Write [a, b].");
  const double lower = scope.number(ends[0]);
  const double upper = scope.number(ends[1]);
  const std::int64_t bins =
      histogram.at("bins").as_count(scope.number(histogram.at("bins")), 1, limits::histogram_bins);
  // As a grid, so that an edge and a grid time with the same decimals are the same number.
  const Grid even = Grid::even(lower, upper, bins);
  std::vector<double> edges{lower};
  for (std::int64_t i = 1; i <= bins; ++i) {
    edges.push_back(even.time(i));
    if (!(edges.back() > edges[edges.size() - 2])) {
      range.fail(fmt::format("[{}, {}] has no room for {} bins. Give a < b.", lower, upper, bins));
    }
  }
  return edges;
}

std::vector<double> read_quantiles(const Field& quantiles) {
  std::vector<double> probabilities;
  for (const Field& item : quantiles.one_or_more()) {
    if (item.number() < 0 || item.number() > 1) {
      item.fail(fmt::format("{} is not a probability. Give a number from 0 to 1, such as 0.95.",
                            item.number()));
    }
    probabilities.push_back(item.number());
  }
  if (probabilities.size() > limits::quantiles) {
    quantiles.fail(fmt::format(
        "there are more quantiles than the limit of {}. Ask for a histogram.", limits::quantiles));
  }
  return probabilities;
}

// An observable's name is any text, unless it has the look of "e[i] for i in 1..n".
std::vector<Entry> entries_of(Scope& scope, const Field& observe) {
  std::vector<Entry> entries;
  for (const std::string& key : observe.keys()) {
    if (key.find("] for ") == std::string::npos) {
      entries.push_back({key, observe.at(key), {}});
    } else {
      for (Entry& entry : scope.expand_key(observe, key)) entries.push_back(std::move(entry));
    }
    if (entries.size() > limits::observables) {
      observe.fail(fmt::format("there are more observables than the limit of {}. Observe fewer.",
                               limits::observables));
    }
  }
  if (entries.empty()) {
    observe.fail(
        "nothing is observed. Name an observable, or remove \"observe\" to observe every "
        "variable.");
  }

  const std::vector<std::string>& states = scope.model().symbols.states;
  const auto rank = [&](const Entry& entry) {
    return std::find(states.begin(), states.end(), entry.name);
  };
  std::sort(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) {
    return rank(a) != rank(b) ? rank(a) < rank(b) : naturally_before(a.name, b.name);
  });
  const auto twice =
      std::adjacent_find(entries.begin(), entries.end(),
                         [](const Entry& a, const Entry& b) { return a.name == b.name; });
  if (twice != entries.end()) {
    twice->value.fail(fmt::format("{} is given twice. Keep one of them.", quote(twice->name)));
  }
  return entries;
}

void read_curves(const Draft& draft, const std::vector<Entry>& entries, bool couples_grids) {
  for (const Entry& entry : entries) {
    if (couples_grids) {
      draft.builder.warn("unused-setting", {entry.value.path()},
                         R"(only "run" and "temperature" give curves.)");
      continue;
    }
    if (entries.size() > limits::curves) entry.value.fail(too_many("curves", limits::curves));
    Curve curve =
        read_curve(draft.scope, draft.timing, entry, draft.study.source.find("stop").has_value());
    draft.builder.observation().curves.push_back(std::move(curve));
  }
}

// False if the model has the name already.
bool declare_observable(const Draft& draft, const Entry& entry) {
  return draft.scope.table().add_observable(entry.name,
                                            [draft, entry] { return read_value(draft, entry); });
}

void read_stop(const Draft& draft) {
  const auto stop = draft.study.source.find("stop");
  if (stop) draft.builder.observation().stop = read_condition(draft, *stop);
}

void read_named(const Draft& draft, const std::vector<Entry>& entries) {
  Scope& scope = draft.scope;
  std::size_t edges = 0;
  std::vector<bool> is_in_scope;
  for (const Entry& entry : entries) is_in_scope.push_back(declare_observable(draft, entry));
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    const std::optional<Expr> known =
        is_in_scope[i] ? scope.table().value(entry.name, 0) : std::nullopt;
    Observable observable =
        draft.tracking.observable(entry.name, known ? *known : read_value(draft, entry));
    observable.description = entry.value.is_text() ? entry.value.text() : entry.value.json_text();
    if (entry.value.is_object()) {
      if (const auto histogram = entry.value.find("histogram")) {
        observable.histogram_edges = read_edges(scope, *histogram);
        edges += observable.histogram_edges.size();
        if (2 * edges > limits::result_figures) {
          histogram->fail(fmt::format(
              "the histograms would hold more numbers than the limit of {}. Use fewer bins.",
              limits::result_figures));
        }
      }
      if (const auto quantiles = entry.value.find("quantiles")) {
        observable.quantiles = read_quantiles(*quantiles);
      }
    }
    scope.builder().observation().observables.push_back(std::move(observable));
  }
}

}  // namespace

void read_observables(const Draft& draft, bool couples_grids) {
  Scope& scope = draft.scope;
  const Field& study = draft.study.source;
  const Model& model = scope.model();
  Observation& observation = scope.builder().observation();
  if (const auto observe = study.find("observe")) {
    std::vector<Entry> numbers;
    std::vector<Entry> curves;
    for (Entry& entry : entries_of(scope, *observe))
      (is_curve(entry.value) ? curves : numbers).push_back(std::move(entry));
    read_named(draft, numbers);
    read_curves(draft, curves, couples_grids);
    if (couples_grids && !observation.perturbed.empty() && !model.dynamics.laws.empty())
      observe->fail(R"(under a law, a Lyapunov exponent may be minus infinity. Use "run" for it.)");
  } else {
    for (std::size_t i = 0; i < model.shown_states(); ++i) {
      observation.observables.push_back(
          {model.symbols.states[i], model.state(i), model.symbols.states[i]});
    }
  }
  read_stop(draft);
}

void declare_observables(const Draft& draft) {
  if (const auto observe = draft.study.source.find("observe")) {
    for (const Entry& entry : entries_of(draft.scope, *observe)) {
      if (!is_curve(entry.value)) declare_observable(draft, entry);
    }
  }
  read_stop(draft);
}

Expr read_condition(const Draft& draft, const Field& field) {
  const Expr condition = draft.scope.expression(field, on::anything_observed);
  checks::warn_of_odd_condition(draft.builder, condition, {field.path()});
  return draft.tracking.once_known(condition);
}

}  // namespace stiction::study
