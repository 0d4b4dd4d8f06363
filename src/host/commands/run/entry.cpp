#include "host/commands/run/entry.hpp"

#include <numeric>

namespace stiction::commands {

void Series::describe(result::Fields& fields) {
  fields.field("t", "t", t);
  fields.field("mean", "t", mean);
  fields.field("stderr", "t", standard_error);
  fields.field("variance", "t", variance);
}

double Histogram::total() const {
  return std::accumulate(
      counts.begin(), counts.end(), static_cast<double>(below) + static_cast<double>(above),
      [](double sum, std::int64_t count) { return sum + static_cast<double>(count); });
}

double Histogram::share_outside() const {
  return (static_cast<double>(below) + static_cast<double>(above)) / total();
}

std::vector<double> Histogram::densities() const {
  const double all = total();
  std::vector<double> by_bin;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    by_bin.push_back(static_cast<double>(counts[i]) / all / (edges[i + 1] - edges[i]));
  }
  return by_bin;
}

void Histogram::describe(result::Fields& fields) {
  fields.field("edges", "edge", edges);
  fields.field("counts", "bin", counts);
  fields.field("below", below);
  fields.field("above", above);
  fields.require(edges.size() == counts.size() + 1, "the edges do not fit the counts");
}

void Quantile::describe(result::Fields& fields) {
  fields.field("p", p);
  fields.field("value", value);
  fields.field("resolution", resolution);
}

void Derivative::describe(result::Fields& fields) {
  fields.mean(estimate);
  if (fields.has("method", method.has_value()))
    fields.choice("method", method ? *method : method.emplace(), method_names);
}

void Observed::describe(result::Fields& fields) {
  fields.mean(mean);
  if (fields.has("verdict", audit.has_value())) {
    Audited& own = audit ? *audit : audit.emplace();
    fields.field("bias", own.bias.value);
    fields.field("bias_stderr", own.bias.standard_error);
    fields.choice("verdict", own.verdict, verdict_names);
  }
  fields.field("variance", variance);
  fields.field("min", min);
  fields.field("max", max);
  if (fields.has("interval", interval.has_value())) {
    stats::Interval& own = interval ? *interval : interval.emplace();
    fields.group("interval", [&] {
      fields.field("lower", own.lower);
      fields.field("upper", own.upper);
    });
  }
  fields.with_stderr("probability", probability);
  fields.with_stderr("rate", rate);
  fields.field("histogram", histogram);
  if (fields.has("quantiles", !quantiles.empty())) fields.list("quantiles", "quantile", quantiles);
  if (fields.has("sensitivities", !sensitivities.empty()))
    fields.by_name("sensitivities", sensitivities);
  fields.field("series", series);
  if (fields.has("by_record", !by_record.empty())) fields.field("by_record", "record", by_record);
}

void ObservedCurve::describe(result::Fields& fields) {
  fields.choice("verdict", verdict, verdict_names);
  fields.group("curve", [&] {
    fields.choice("kind", kind, kind_names);
    fields.field("x_label", x_label);
    fields.field("x", "curve_x", x);
    if (fields.has("y", !y.empty())) {
      fields.field("y_label", y_label);
      fields.field("y", "curve_y", y);
    }
    for (const auto& [key, values] :
         {std::pair("mean", &mean), std::pair("stderr", &standard_error), std::pair("bias", &bias)})
      y.empty() ? fields.field(key, "curve_x", *values)
                : fields.table(key, "curve_x", "curve_y", x.size(), *values);
    fields.field("outside", outside);
    fields.require(!x.empty(), "a curve has no points");
  });
}

void Derived::describe(result::Fields& fields) {
  fields.field("value", estimate.value);
  fields.field("stderr", estimate.standard_error);
  fields.field("bias", audit.bias.value);
  fields.field("bias_stderr", audit.bias.standard_error);
  fields.choice("verdict", audit.verdict, verdict_names);
}

void RunEntry::describe_observed(result::Fields& fields) {
  fields.by_name("observables", observables, "curve", curves);
  if (fields.has("derived", !derived.empty())) fields.by_name("derived", derived);
}

void RunEntry::describe(result::Fields& fields) {
  describe_paths(fields);
  describe_observed(fields);
}

bool RunEntry::is_sound() const {
  return std::ranges::all_of(curves,
                             [](const auto& own) { return own.verdict == Verdict::Sound; }) &&
         std::ranges::all_of(derived,
                             [](const auto& own) { return own.audit.verdict == Verdict::Sound; }) &&
         std::ranges::all_of(observables, [](const Observed& observed) {
           return observed.audit && observed.audit->verdict == Verdict::Sound;
         });
}

}  // namespace stiction::commands
