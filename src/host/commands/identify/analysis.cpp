#include "host/commands/identify/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/identify/element_search.hpp"
#include "host/identify/smoothing.hpp"

namespace stiction::commands {
namespace {

constexpr std::size_t most_loop_points = 2'000;
constexpr double good_r_squared = 0.98;
constexpr double tolerated_work_error = 0.1;

// The displacement beyond which the spring overcomes all the elements and pushes outwards, if that
// is within twice the record's own.
double runaway_displacement(const identification::Identified& found) {
  constexpr int points = 200;
  const double reach = 2 * identification::largest_size(found.x);
  double holding = 0;
  for (const auto& [stiffness, slip] : found.law.elements) holding += stiffness * slip;
  for (int i = 1; i <= points; ++i) {
    const double x = reach * i / points;
    if ((found.law.stiffness + found.law.cubic * x * x) * x + holding < 0) return x;
  }
  return 0;
}

// Each group of samples is drawn by its two extremes of x, which keeps the tips of the loops.
DrawnLoop drawn_loop(const identification::Identified& found) {
  DrawnLoop loop;
  const auto add = [&](const double* x) {
    const auto i = static_cast<std::size_t>(x - found.x.data());
    loop.x.push_back(*x);
    loop.force.push_back(found.force[i]);
    loop.fitted.push_back(found.fitted[i]);
  };
  const std::size_t size = found.x.size();
  const std::size_t groups = size <= most_loop_points ? size : most_loop_points / 2;
  for (std::size_t i = 0; i < groups; ++i) {
    const auto [low, high] = std::minmax_element(found.x.data() + i * size / groups,
                                                 found.x.data() + (i + 1) * size / groups);
    add(std::min(low, high));
    if (low != high) add(std::max(low, high));
  }
  return loop;
}

}  // namespace

std::unique_ptr<IdentifyEntry> analyse_fit(const identification::Identified& found,
                                           std::size_t samples, bool has_damping) {
  const auto count = [](std::size_t number) { return static_cast<std::int64_t>(number); };
  auto entry = std::make_unique<IdentifyEntry>();
  entry->model.stiffness = found.law.stiffness;
  entry->model.cubic = found.law.cubic;
  if (has_damping) entry->model.damping = found.law.damping;
  for (const auto& [stiffness, slip] : found.law.elements)
    entry->model.elements.push_back({stiffness, stiffness * slip});
  entry->r_squared = found.r_squared;
  entry->rms_residual = found.rms_residual;
  double largest = 0;
  for (std::size_t i = 0; i < found.force.size(); ++i)
    largest = std::max(largest, std::abs(found.force[i] - found.fitted[i]));
  entry->largest_residual = largest;
  entry->strength = {identification::largest_size(found.force),
                     identification::largest_size(found.fitted)};
  entry->measured_work = found.measured_work;
  entry->fitted_work = found.fitted_work;
  entry->force_offset = found.law.offset;
  entry->samples = count(samples);
  entry->samples_fitted = count(found.x.size() * found.averaged);
  entry->chosen = {count(found.first_sample + 1), count(found.averaged), count(found.x_reach),
                   count(found.v_reach), found.largest_slip};
  entry->loop = drawn_loop(found);
  return entry;
}

void warn_of_fit(const identification::Identified& found, const Diagnostics& diagnostics) {
  const double peak = identification::largest_size(found.force);
  // Around a loop without hysteresis the work is only noise.
  const double telling_work = 0.05 * peak * identification::largest_size(found.x);
  const double work_error = std::abs(found.fitted_work - found.measured_work);
  if (!(found.r_squared >= good_r_squared)) {
    diagnostics.warn("poor-fit", fmt::format("the model fits only in part: r_squared is {:.3f}, "
                                             "and the residual is {:.2g}% of the peak "
                                             "force. A Prandtl model cannot pinch, degrade or "
                                             "differ between push and pull. Plot the "
                                             "result to see where it misses.",
                                             found.r_squared, 100 * found.rms_residual / peak));
  }
  if (work_error > std::max(telling_work, tolerated_work_error * std::abs(found.measured_work))) {
    diagnostics.warn(
        "poor-fit",
        fmt::format(
            "the model takes up work of {:.4g} where the record has {:.4g}, so do not rely on its "
            "dissipation.{}",
            found.fitted_work, found.measured_work,
            found.measured_work < 0
                ? " Negative work suggests that the force has the wrong sign, or "
                  "that `x` and `force` are swapped."
                : ""));
  }
  if (found.law.offset != 0) {
    diagnostics.warn("force-offset", fmt::format("the force has a constant part of {:.4g}, which "
                                                 "is in the fit but not in the model. Check "
                                                 "the zeros of the force and of x.",
                                                 found.law.offset));
  }
  if (found.law.elements.size() == identification::most_elements) {
    diagnostics.warn("element-limit", fmt::format("the search stopped at its limit of {} elements. "
                                                  "The loop is probably smooth, so that they "
                                                  "approximate it together and mean little singly.",
                                                  identification::most_elements));
  }
  if (const double x = runaway_displacement(found); x > 0) {
    diagnostics.warn(
        "softening-spring",
        fmt::format("the fitted spring softens, and beyond |x| = {:.3g} it pushes outwards, so a "
                    "path that goes "
                    "there may run away. Use the model within the range that was measured.",
                    x));
  }
}

}  // namespace stiction::commands
