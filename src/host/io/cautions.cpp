#include "host/io/cautions.hpp"

#include <fmt/core.h>

#include <algorithm>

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
  return found["verdict"] == "holds" &&
         number(found["kinetic"]["stderr"]) > widest_telling_error * number(found["target"]);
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
  }
  return all;
}

}  // namespace stiction::io
