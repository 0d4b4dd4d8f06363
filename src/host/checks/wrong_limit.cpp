#include "host/checks/wrong_limit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/expr/evaluate.hpp"
#include "host/model/constraint_frame.hpp"
#include "host/model/equations.hpp"
#include "host/support/place.hpp"

namespace stiction::checks {

using namespace model;

namespace {

constexpr std::size_t most_points = 32;  // of the sweep, over all variants
constexpr std::uint64_t walks = 8;
constexpr int steps_per_walk = 64;
constexpr double relative_rounding = 1e-9;

struct Gap {
  double drift = 0;
  double noise = 0;
  std::size_t point = 0;
};

double distance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum);
}

// Coarse paths of the projected equation. They need only visit the places that true paths do.
class Walker {
 public:
  Walker(const Experiment& experiment, const Variant& variant, const LimitGap& gap,
         const ConstraintFrame& frame)
      : experiment_(experiment),
        variant_(variant),
        start_(variant.model.dynamics.initial),
        tangent_step_(frame.tangent(increments(variant.model, Calculus::Ito))),
        newton_step_(frame.newton_step()),
        gap_(std::array{gap.drift, gap.drift_size, gap.noise, gap.noise_size}) {}

  void walk(std::size_t point, std::span<const double> parameters, std::uint64_t path,
            Gap& largest) {
    const Model& model = variant_.model;
    const Grid& grid = variant_.timing.grid;
    std::vector<double> draws;
    for (std::size_t leaf = 0; leaf < 2 * model.symbols.draws.size(); ++leaf) {
      draws.push_back(experiment_.draw(model.symbols.draws[leaf / 2], leaf % 2 == 1, point, path));
    }
    std::vector<double> noise(model.symbols.noises.size());
    expr::Inputs inputs{.parameters = parameters,
                        .time = grid.start(),
                        .step = (grid.end() - grid.start()) / steps_per_walk,
                        .draws = draws,
                        .arguments = noise};
    const std::span<const double> start = start_(inputs);
    std::vector state(start.begin(), start.end());
    for (int step = 0; step < steps_per_walk; ++step) {
      inputs.time = grid.start() + (grid.end() - grid.start()) * step / steps_per_walk;
      inputs.states = state;
      const std::span<const double> found = gap_(inputs);
      if (found[0] > relative_rounding * found[1] && found[0] > largest.drift) {
        largest = {found[0], largest.noise, point};
      }
      if (found[2] > relative_rounding * found[3] && found[2] > largest.noise) {
        largest = {largest.drift, found[2], point};
      }
      for (std::size_t j = 0; j < noise.size(); ++j) {
        noise[j] =
            std::sqrt(inputs.step) *
            experiment_.draw(
                "walk", false, 0,
                (path * steps_per_walk + static_cast<std::uint64_t>(step)) * noise.size() + j);
      }
      if (!advance(inputs, state)) inputs.step /= 4;
    }
  }

 private:
  // False, with no move, if the step is too long for the surface's curvature.
  bool advance(expr::Inputs inputs, std::vector<double>& state) {
    std::vector<double> slid = state;
    const std::span<const double> motion = tangent_step_(inputs);
    std::transform(slid.begin(), slid.end(), motion.begin(), slid.begin(), std::plus{});
    std::vector<double> landed = slid;
    inputs.states = landed;
    double last_change = 0;
    for (int turn = 0; turn < 6; ++turn) {
      const std::span<const double> next = newton_step_(inputs);
      last_change = distance(next, landed);
      std::copy(next.begin(), next.end(), landed.begin());
    }
    const double stride = distance(slid, state);
    if (!(distance(landed, slid) <= stride / 2 && last_change <= relative_rounding * stride))
      return false;
    state = landed;
    return true;
  }

  const Experiment& experiment_;
  const Variant& variant_;
  expr::Program start_;
  expr::Program tangent_step_;
  expr::Program newton_step_;
  expr::Program gap_;
};

}  // namespace

std::optional<Diagnostic> find_wrong_limit(const Experiment& experiment, const Variant& variant,
                                           const Stepper& stepper, const Place& place) {
  if (!stepper.limit_gap) return std::nullopt;
  const LimitGap& gap = *stepper.limit_gap;
  Walker walker(experiment, variant, gap, ConstraintFrame(variant.model, metric_of(variant.model)));
  PointParameters parameters(experiment.sweep, variant.model);
  const std::size_t points = std::min(
      variant.points.size(), std::max<std::size_t>(most_points / experiment.variants.size(), 2));
  const std::uint64_t paths = experiment.variants.size() > most_points ? 1 : walks;
  Gap largest;
  for (std::size_t i = 0; i < points; ++i) {
    const std::size_t point =
        variant.points[i * (variant.points.size() - 1) / std::max<std::size_t>(points - 1, 1)];
    for (std::uint64_t path = 0; path < paths; ++path) {
      walker.walk(point, parameters.at(point), path, largest);
    }
  }
  if (largest.drift == 0 && largest.noise == 0) return std::nullopt;
  const std::string noise =
      largest.noise == 0 ? ""
                         : fmt::format(", and its noise is off by up to {:.2g}", largest.noise);
  const bool differs_by_point = experiment.sweep.size() > experiment.variants.size();
  const std::string message = fmt::format(
      "the scheme {} converges to another equation on this model, however small the step: it "
      "has a spurious drift of up to {:.2g}{}{}. {}",
      stepper.name, largest.drift, noise, differs_by_point ? experiment.where(largest.point) : "",
      gap.has_own_metric
          ? "Use project-old-normal with the model's own metric, which is consistent."
          : "Use project-old-normal, which is consistent.");
  return Diagnostic{
      "wrong-limit", located(place, message),
      differs_by_point ? std::optional(experiment.sweep.entry_of(largest.point)) : std::nullopt};
}

}  // namespace stiction::checks
