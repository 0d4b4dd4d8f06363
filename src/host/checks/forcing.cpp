#include "host/checks/forcing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "host/checks/forcing_terms.hpp"
#include "host/checks/pulse_length.hpp"
#include "host/checks/pulse_search.hpp"
#include "host/expr/smoothness.hpp"
#include "host/support/place.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {

using namespace model;

namespace {

// For a whole study, which is some tens of milliseconds.
constexpr std::size_t search_operations = 1U << 21U;
constexpr std::size_t least_evaluations = 384;
constexpr std::size_t most_evaluations = 1U << 14U;
constexpr std::size_t most_pulse_warnings = 3;

MissedPulse described(const std::string& name, const Pulse& pulse) {
  // Enough digits to tell the time from the step's ends.
  const int digits = static_cast<int>(
      std::clamp(2 + std::log10((std::abs(pulse.time) + pulse.width) / pulse.width), 6.0, 15.0));
  return {fmt::format("{0} has a pulse at t = {1:.{5}g}, about {2:.2g} wide, between the grid "
                      "points {3:.{5}g} and {4:.{5}g}",
                      name, pulse.time, pulse.width, pulse.from, pulse.to, digits),
          pulse.width / 4};
}

MissedPulse described(const std::string& name, const MistimedPulse& pulse) {
  return {fmt::format("{} has a pulse at t = {:.6g}, {:.4g} wide, whose edges are not on the grid",
                      name, pulse.start, pulse.length),
          pulse.length / 50, true};
}

std::string record_name(const Model& model, std::size_t record) {
  return "the record " + quote(model.symbols.records[record]);
}

// The sweep's points, in groups that give a function the same parameters, and in their order.
std::vector<std::vector<std::size_t>> alike_points(const Model& model, const Sweep& sweep,
                                                   std::span<const std::size_t> points,
                                                   Expr function) {
  std::vector<const Axis*> axes;
  for (const int leaf : expr::leaves({&function, 1}, expr::Op::Parameter)) {
    const Parameter& parameter = model.symbols.parameters[static_cast<std::size_t>(leaf)];
    if (!parameter.is_swept) continue;
    // Zipped axes count once.
    const Axis* axis = sweep.find(sweep.find(parameter.name)->dimension());
    if (std::ranges::count(axes, axis) == 0) axes.push_back(axis);
  }
  if (axes.empty()) return {{points.begin(), points.end()}};
  std::vector<std::pair<std::size_t, std::size_t>> keyed;
  for (const std::size_t point : points) {
    std::size_t key = 0;
    for (const Axis* axis : axes) key += axis->position(point) * axis->stride;
    keyed.emplace_back(key, point);
  }
  if (!std::is_sorted(keyed.begin(), keyed.end())) std::sort(keyed.begin(), keyed.end());
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < keyed.size(); ++i) {
    if (i == 0 || keyed[i].first != keyed[i - 1].first) groups.emplace_back();
    groups.back().push_back(keyed[i].second);
  }
  return groups;
}

// What one forcing's pulses do to a set of sweep points.
struct Miss {
  MissedPulse pulse;  // the narrowest
  std::size_t point;  // at which that is
  bool differs_by_point;
};

class ForcingJudge {
 public:
  // The lengths of pulses are judged only on a `finest` grid, beyond which no bias is measured.
  ForcingJudge(const Model& model, const Sweep& sweep, std::span<const std::size_t> points,
               Grid grid, std::optional<Grid> finest = {})
      : model_(model),
        sweep_(sweep),
        points_(points),
        grid_(std::move(grid)),
        finest_(std::move(finest)) {}

  void judge(const ForcingTerms& terms, std::size_t operations) {
    for (const std::size_t record : terms.records) {
      if (const auto pulse = find_missed_pulse(*model_.graph->signals()[record], grid_)) {
        misses_.push_back({described(record_name(model_, record), *pulse), points_[0], false});
        missing_.assign(points_.begin(), points_.end());
      }
    }
    if (terms.expressions.empty()) return;
    steps_ = {grid_.smallest_step(), grid_.largest_step()};
    PointParameters parameters(sweep_, model_);
    for (const ForcingTerm& term : terms.expressions) {
      // Further forcings could add no point, and their remedy is the same.
      if (missing_.size() == points_.size()) break;
      judge_expression(term, parameters, operations / terms.expressions.size());
    }
  }

  [[nodiscard]] const std::vector<Miss>& misses() const { return misses_; }
  [[nodiscard]] const std::vector<std::size_t>& missing() const { return missing_; }

 private:
  // Of more groups than it can afford, it searches some that are evenly spread. The others miss a
  // pulse if a searched one on either side does.
  void judge_expression(const ForcingTerm& term, PointParameters& parameters,
                        std::size_t operations) {
    PulseSearch search(term.value);
    const auto groups = alike_points(model_, sweep_, points_, term.value);
    const std::size_t affordable = operations / search.cost();
    const std::size_t searches =
        std::min(groups.size(), std::max<std::size_t>(affordable / least_evaluations, 2));
    const auto evaluations = static_cast<std::int64_t>(
        std::clamp(affordable / searches, least_evaluations, most_evaluations));

    const std::size_t known = missing_.size();
    const std::string name = "the forcing " + quote(model_.formula(term.source));
    expr::Program values({&term.value, 1});
    const bool has_edges = expr::has_part({term.value}, on::time, expr::may_jump);
    const auto find = [&](std::span<const double> own) -> std::optional<MissedPulse> {
      if (const auto pulse = search.find(grid_, steps_, own, evaluations))
        return described(name, *pulse);
      if (!has_edges || !finest_) return std::nullopt;
      const auto pulse = find_mistimed_pulse(values, own, grid_, *finest_, 4 * evaluations);
      return pulse ? std::optional(described(name, *pulse)) : std::nullopt;
    };
    std::optional<MissedPulse> narrowest;
    std::size_t where = 0;
    bool previous_misses = false;
    for (std::size_t i = 0, next = 0; i < searches; ++i) {
      const std::size_t group = i == 0 ? 0 : i * (groups.size() - 1) / (searches - 1);
      const auto pulse = find(parameters.at(groups[group][0]));
      if (pulse && (!narrowest || pulse->step < 0.9 * narrowest->step)) {
        narrowest = pulse;
        where = groups[group][0];
      }
      for (; next <= group; ++next) {
        if (pulse || (previous_misses && next < group))
          missing_.insert(missing_.end(), groups[next].begin(), groups[next].end());
      }
      previous_misses = pulse.has_value();
    }
    if (!std::is_sorted(missing_.begin(), missing_.end()))
      std::sort(missing_.begin(), missing_.end());
    missing_.erase(std::unique(missing_.begin(), missing_.end()), missing_.end());
    if (!narrowest || missing_.size() == known) return;
    misses_.push_back({*narrowest, where, groups.size() > 1});
  }

  const Model& model_;
  const Sweep& sweep_;
  std::span<const std::size_t> points_;
  Grid grid_;
  std::optional<Grid> finest_;
  expr::Interval steps_;
  std::vector<Miss> misses_;
  std::vector<std::size_t> missing_;
};

std::optional<std::string> why_outside(const Variant& variant, std::size_t record) {
  const expr::Signal& signal = *variant.model.graph->signals()[record];
  const Grid& grid = variant.timing.grid;
  if (signal.end() > grid.start() && signal.begin() < grid.end()) return std::nullopt;
  return fmt::format(
      "{} lasts from t = {:.9g} to {:.9g}, outside the run from {:.9g} to {:.9g}, so it acts as 0. "
      "Shift its times, or change time.start and time.end.",
      record_name(variant.model, record), signal.begin(), signal.end(), grid.start(), grid.end());
}

}  // namespace

std::optional<MissedPulse> find_missed_forcing(const Model& model, const Sweep& sweep,
                                               std::size_t point, const Grid& grid) {
  ForcingJudge judge(model, sweep, {&point, 1}, grid);
  judge.judge(ForcingTerms(model), search_operations);
  return judge.misses().empty() ? std::nullopt : std::optional(judge.misses()[0].pulse);
}

void check_forcing(Experiment& experiment, const Place& place, bool judges_step,
                   const Diagnostics& diagnostics) {
  const bool has_variants = experiment.variants.size() > 1;
  const auto warn = [&](const char* code, const std::string& cause, std::size_t point,
                        bool names_point) {
    diagnostics.add({code, located(place, cause),
                     names_point ? std::optional(experiment.sweep.entry_of(point)) : std::nullopt});
  };
  std::set<std::size_t> outside;
  std::size_t pulses = 0;
  for (Variant& variant : experiment.variants) {
    const ForcingTerms terms(variant.model);
    for (const std::size_t record : terms.records) {
      std::optional<std::string> why = why_outside(variant, record);
      if (!why || !outside.insert(record).second) continue;
      if (has_variants) why->insert(why->rfind(". "), experiment.where(variant.points[0]));
      warn("record-outside-run", *why, variant.points[0], has_variants);
    }
    if (!judges_step) continue;
    ForcingJudge judge(variant.model, experiment.sweep, variant.points, variant.finest_grid(),
                       variant.finest_grid().refined(variant.convergence ? 1 : 4));
    judge.judge(terms, search_operations / experiment.variants.size());
    variant.points_missing_forcing = judge.missing();
    for (const auto& [pulse, point, differs_by_point] : judge.misses()) {
      if (++pulses > most_pulse_warnings) break;
      const bool names_point = has_variants || differs_by_point;
      warn("missed-pulse",
           fmt::format("{}{}, so {} {}. Take a step of at most {:.2g}{}.", pulse.description,
                       names_point ? experiment.where(point) : "",
                       variant.convergence ? "even the finest grid" : "the run",
                       pulse.is_only_mistimed ? "gets its length wrong" : "misses it", pulse.step,
                       variant.convergence ? " there" : ""),
           point, names_point);
    }
  }
}

}  // namespace stiction::checks
