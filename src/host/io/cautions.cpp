#include "host/io/cautions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/analysis/element_search.hpp"
#include "host/analysis/smoothing.hpp"
#include "host/support/text.hpp"

namespace stiction::io {
namespace {

constexpr double tolerated_fallbacks = 1e-3;
constexpr std::uint64_t fewest_paths_for_verdict = 16;
constexpr double widest_telling_error = 0.1 / 3;  // of the target

// At most: a path that has stopped is counted as one step.
double share_of_fallbacks(const model::Study& study, const Json::array_t& results) {
  double largest = 0;
  for (const model::Variant& variant : study.variants) {
    const auto steps = static_cast<double>(variant.timing.grid.steps());
    for (const std::size_t point : variant.points) {
      const Json& entry = results[study.sweep.entry_of(point)];
      if (!entry.contains("fallbacks")) continue;
      const double stopped = number(entry["stopped"]);
      largest = std::max(largest, number(entry["fallbacks"]) /
                                      ((number(entry["paths"]) - stopped) * steps + stopped));
    }
  }
  return std::min(largest, 1.0);
}

bool holds_for_want_of_precision(const Json& point) {
  const Json& found = point["temperature"];
  const Json& kinetic = found["kinetic"];
  const Json& judged = kinetic.contains("at_baths") ? kinetic["at_baths"] : kinetic;
  return found["verdict"] == "holds" &&
         number(judged["stderr"]) > widest_telling_error * number(found["target"]);
}

// The verdict is on the mean over all coordinates, which can hide one that is far off. There may be
// many, so chance is given more room than in the verdict.
std::optional<std::string> stray_coordinate(const Json::array_t& results) {
  for (const Json& point : results) {
    const Json& found = point["temperature"];
    if (found["verdict"] != "holds" || found["kinetic"].contains("at_baths")) continue;
    const double target = number(found["target"]);
    for (const auto& [name, own] : found["kinetic"]["by_coordinate"].items()) {
      const double miss = number(own["mean"]) - target;
      if (!(std::abs(miss) > 0.05 * target && std::abs(miss) > 5 * number(own["stderr"]))) continue;
      return fmt::format(
          "the temperature holds on the whole{}, but {} misses the target by {:+.2g}%. Read "
          "by_coordinate, and take smaller steps or a longer burn-in.",
          point["point"].empty() ? "" : " at " + printable(point["point"].dump(), 200), quote(name),
          100 * miss / target);
    }
  }
  return std::nullopt;
}

std::optional<std::string> unsound_sensitivity(const Json::array_t& results) {
  for (const Json& point : results) {
    if (point["failed"] == point["paths"]) continue;
    for (const auto& [name, figures] : point["observables"].items()) {
      for (const auto& [parameter, estimate] : figures["sensitivities"].items()) {
        if (estimate["mean"].is_null()) {
          return fmt::format(
              "the derivative of {} for {} is not finite on some paths, as at a root of 0. Sweep "
              "the value instead.",
              quote(name), quote(parameter));
        }
      }
    }
  }
  return std::nullopt;
}

constexpr double good_r_squared = 0.98;
constexpr double tolerated_work_error = 0.1;

// The displacement beyond which the spring overcomes all the elements and pushes outwards, if that
// is within twice the record's own.
double runaway_displacement(const analysis::Identified& found) {
  constexpr int points = 200;
  const double reach = 2 * analysis::largest_size(found.x);
  double holding = 0;
  for (const auto& [stiffness, slip] : found.law.elements) holding += stiffness * slip;
  for (int i = 1; i <= points; ++i) {
    const double x = reach * i / points;
    if ((found.law.stiffness + found.law.cubic * x * x) * x + holding < 0) return x;
  }
  return 0;
}

}  // namespace

std::vector<std::string> cautions(const model::Study& study, const Json::array_t& results) {
  std::vector<std::string> all;
  // The nearest point is another scheme, with a limit of its own.
  if (const double share = share_of_fallbacks(study, results); share > tolerated_fallbacks) {
    all.push_back(
        fmt::format("up to {:.3g}% of the steps found no root along the normal, and went to the "
                    "nearest point, which may bias the result. Take smaller steps.",
                    100 * share));
  }
  const model::Variant& first = study.variants[0];
  if (const auto caution =
          first.model.sensitivities.empty() ? std::nullopt : unsound_sensitivity(results)) {
    all.push_back(*caution);
  }
  if (!first.thermometer || !first.model.is_random()) return all;
  if (study.paths < fewest_paths_for_verdict) {
    all.push_back(
        fmt::format("the error bars come from the spread between paths, and with fewer than {} "
                    "neither they nor the verdict can be trusted. Use more paths.",
                    fewest_paths_for_verdict));
  } else if (std::any_of(results.begin(), results.end(), holds_for_want_of_precision)) {
    all.emplace_back(
        "a verdict of \"holds\" rests on an error bar that would hide a miss of 10%. Use more "
        "paths, or a later end.");
  } else if (const auto caution = stray_coordinate(results)) {
    all.push_back(*caution);
  }
  return all;
}

std::vector<std::string> cautions(const analysis::Identified& found) {
  std::vector<std::string> all;
  const double peak = analysis::largest_size(found.force);
  // Around a loop without hysteresis the work is only noise.
  const double telling_work = 0.05 * peak * analysis::largest_size(found.x);
  const double work_error = std::abs(found.fitted_work - found.measured_work);
  if (!(found.r_squared >= good_r_squared)) {
    all.push_back(fmt::format(
        "the model fits only in part: r_squared is {:.3f}, and the residual is {:.2g}% of the peak "
        "force. A Prandtl model cannot pinch, degrade or differ between push and pull. Plot the "
        "result to see where it misses.",
        found.r_squared, 100 * found.rms_residual / peak));
  }
  if (work_error > std::max(telling_work, tolerated_work_error * std::abs(found.measured_work))) {
    all.push_back(fmt::format(
        "the model takes up work of {:.4g} where the record has {:.4g}, so do not rely on its "
        "dissipation.{}",
        found.fitted_work, found.measured_work,
        found.measured_work < 0 ? " Negative work suggests that the force has the wrong sign, or "
                                  "that --x and --force are swapped."
                                : ""));
  }
  if (found.law.offset != 0) {
    all.push_back(fmt::format(
        "the force has a constant part of {:.4g}, which is in the fit but not in the model. Check "
        "the zeros of the force and of x.",
        found.law.offset));
  }
  if (found.law.elements.size() == analysis::most_elements) {
    all.push_back(fmt::format(
        "the search stopped at its limit of {} elements. The loop is probably smooth, so that they "
        "approximate it together and mean little singly.",
        analysis::most_elements));
  }
  if (const double x = runaway_displacement(found); x > 0) {
    all.push_back(
        fmt::format("the fitted spring softens, and beyond |x| = {:.3g} it pushes outwards, so a "
                    "path that goes "
                    "there may run away. Use the model within the range that was measured.",
                    x));
  }
  return all;
}

}  // namespace stiction::io
