#include "host/checks/requirements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/expr/evaluate.hpp"
#include "host/support/place.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::checks {

using namespace model;

namespace {

using When = Requirement::When;

constexpr std::size_t most_samples = 1024;
constexpr std::size_t sample_budget = 1U << 18U;  // for one requirement, over all sweep points

// Zero, and both signs of 10^-6 to 10^6, eight to a decade.
const std::vector<double>& probe_arguments() {
  static const std::vector<double> ladder = [] {
    std::vector<double> values{0};
    for (int i = -48; i <= 48; ++i) {
      values.insert(values.end(), {std::pow(10.0, i / 8.0), -std::pow(10.0, i / 8.0)});
    }
    std::sort(values.begin(), values.end());
    return values;
  }();
  return ladder;
}

bool reads_step_size(Expr value) { return !expr::leaves({&value, 1}, expr::Op::StepSize).empty(); }

// The circumstances, such as " on path 3", end the sentence that gives the value.
std::string message_of(std::string rule, double shown, const std::string& circumstances) {
  const std::size_t mark = std::min(rule.find("{value}"), rule.find("{percent}"));
  if (mark == std::string::npos)
    return fmt::format("{} Found {:.6g}{}.", rule, shown, circumstances);
  rule.insert(std::min(rule.find('.', mark), rule.size()), circumstances);
  return replaced(replaced(rule, "{value}", fmt::format("{:.4g}", shown)), "{percent}",
                  fmt::format("{:g}%", std::round(100 * shown)));
}

struct Breach {
  std::string message;
  std::optional<std::size_t> entry;  // of the results, where the sweep's points may differ
};

class Checker {
 public:
  Checker(const Experiment& experiment, const Variant& variant, const Requirement& requirement)
      : experiment_(experiment),
        variant_(variant),
        requirement_(requirement),
        roots_{variant.model.at_start(requirement.holds),
               variant.model.at_start(requirement.shown)},
        program_(roots_),
        used_draws_(expr::leaves(roots_, expr::Op::Draw)),
        draws_(2 * variant.model.symbols.draws.size()) {}

  // The first case that breaks the requirement.
  std::optional<Breach> find_breach() {
    const std::vector<std::size_t>& points = variant_.points;
    const std::size_t samples = sample_count();
    const bool differs_by_point = roots_[0].depends_on(on::sweep);
    const std::size_t budget =
        sample_budget / std::min(experiment_.variants.size(), most_samples / 4);
    const std::size_t stride = !differs_by_point ? points.size()
                               : samples == 1    ? 1
                                                 : 1 + points.size() * samples / budget;
    PointParameters parameters(experiment_.sweep, variant_.model);
    for (std::size_t i = 0; i < points.size(); i += stride) {
      expr::Inputs inputs{.parameters = parameters.at(points[i]),
                          .step = variant_.timing.grid.largest_step(),
                          .draws = draws_};
      for (std::size_t sample = 0; sample < samples; ++sample) {
        choose_case(points[i], sample, samples, inputs);
        const std::span<const double> values = program_(inputs);
        if (values[0] != 0) continue;
        const bool names_point = differs_by_point || experiment_.variants.size() > 1;
        return Breach{
            message_of(
                requirement_.rule, values[1],
                circumstances(inputs, sample) + (names_point ? experiment_.where(points[i]) : "")),
            names_point ? std::optional(experiment_.sweep.entry_of(points[i])) : std::nullopt};
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool follows_time() const {
    return requirement_.when == When::EveryStep && requirement_.holds.depends_on(on::time) &&
           !requirement_.holds.depends_on(on::state);
  }

  [[nodiscard]] std::size_t sample_count() const {
    if (requirement_.when == When::ForRisingProbes) return probe_arguments().size() - 1;
    if (!used_draws_.empty()) return std::min<std::size_t>(most_samples, experiment_.paths);
    return follows_time()
               ? std::min(most_samples, static_cast<std::size_t>(variant_.timing.grid.steps()))
               : 1;
  }

  void choose_case(std::size_t point, std::size_t sample, std::size_t samples,
                   expr::Inputs& inputs) {
    // A law's coefficients are taken at the end of a step.
    const Grid& grid = variant_.timing.grid;
    const auto spread = (static_cast<std::int64_t>(sample + 1) * grid.steps() - 1) /
                            static_cast<std::int64_t>(samples) +
                        1;
    inputs.time = grid.time(requirement_.when == When::AtStart ? 0 : follows_time() ? spread : 1);
    const bool probes = requirement_.when == When::ForRisingProbes;
    if (probes) inputs.arguments = std::span(probe_arguments()).subspan(sample, 2);
    for (const int leaf : used_draws_) {
      const auto index = static_cast<std::size_t>(leaf);
      draws_[index] = experiment_.draw(variant_.model.symbols.draws[index / 2], index % 2 == 1,
                                       point, probes ? 0 : sample);
    }
  }

  [[nodiscard]] std::string circumstances(const expr::Inputs& inputs, std::size_t sample) const {
    std::string found;
    if (requirement_.holds.depends_on(on::time | on::state) &&
        requirement_.when == When::EveryStep) {
      found += fmt::format(" at t = {:.6g}", inputs.time);
    }
    if (!used_draws_.empty() && requirement_.when != When::ForRisingProbes) {
      found += fmt::format(" on path {}", sample);
    }
    return found;
  }

  const Experiment& experiment_;
  const Variant& variant_;
  const Requirement& requirement_;
  std::array<Expr, 2> roots_;
  expr::Program program_;
  std::vector<int> used_draws_;
  std::vector<double> draws_;
};

}  // namespace

void check_requirements(const Experiment& experiment, const Variant& variant) {
  for (const Requirement& requirement : variant.model.requirements) {
    // Only the kernel knows the filtered noise.
    if (requirement.holds.depends_on(on::filters) && requirement.needs_guard()) continue;
    if (const auto breach = Checker(experiment, variant, requirement).find_breach()) {
      throw InputError(requirement.place, breach->message);
    }
  }
}

std::vector<Diagnostic> RecommendationCheck::operator()(const Variant& variant) {
  std::vector<Diagnostic> warnings;
  for (const auto& [code, condition, applies_to] : variant.model.recommendations) {
    const bool applies =
        applies_to.empty() ||
        std::ranges::count(applies_to, variant.model.stepping.stepper.drift_rule) > 0;
    if (!applies || (!judges_step_ && reads_step_size(condition.holds))) continue;
    const auto breach = Checker(experiment_, variant, condition).find_breach();
    if (breach && warned_.insert(located(condition.place, condition.rule)).second) {
      warnings.push_back({code, located(condition.place, breach->message), breach->entry});
    }
  }
  return warnings;
}

}  // namespace stiction::checks
