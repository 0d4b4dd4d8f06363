#include "host/io/result_records_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/analysis/element_search.hpp"

namespace stiction::io {
namespace {

constexpr std::size_t most_loop_points = 2'000;
constexpr double good_r_squared = 0.98;
constexpr double tolerated_work_error = 0.1;

double largest_size(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

Json model_json(const analysis::ForceLaw& law, bool has_damping) {
  Json model{
      {"type", "prandtl"}, {"stiffness", figure(law.stiffness)}, {"cubic", figure(law.cubic)}};
  if (has_damping) model["damping"] = figure(law.damping);
  model["elements"] = Json::array();
  for (const auto& [stiffness, slip] : law.elements) {
    model["elements"].push_back(
        {{"stiffness", figure(stiffness)}, {"threshold", figure(stiffness * slip)}});
  }
  return model;
}

// Each stretch of samples is drawn by its two extremes of x, which keeps the tips of the loops.
Json loop_json(const analysis::Identified& found) {
  Json loop{{"x", Json::array()}, {"force", Json::array()}, {"fitted", Json::array()}};
  const auto add = [&](const double* x) {
    const auto i = static_cast<std::size_t>(x - found.x.data());
    loop["x"].push_back(figure(*x));
    loop["force"].push_back(figure(found.force[i]));
    loop["fitted"].push_back(figure(found.fitted[i]));
  };
  const std::size_t size = found.x.size();
  const std::size_t stretches =
      std::min(size, size <= most_loop_points ? size : most_loop_points / 2);
  for (std::size_t i = 0; i < stretches; ++i) {
    const auto [low, high] = std::minmax_element(found.x.data() + i * size / stretches,
                                                 found.x.data() + (i + 1) * size / stretches);
    add(std::min(low, high));
    if (low != high) add(std::max(low, high));
  }
  return loop;
}

// The displacement beyond which the spring overcomes all the elements and pushes outwards, if that
// is within twice the record's own.
double runaway_displacement(const analysis::Identified& found) {
  constexpr int points = 200;
  const double reach = 2 * largest_size(found.x);
  double holding = 0;
  for (const auto& [stiffness, slip] : found.law.elements) holding += stiffness * slip;
  for (int i = 1; i <= points; ++i) {
    const double x = reach * i / points;
    if ((found.law.stiffness + found.law.cubic * x * x) * x + holding < 0) return x;
  }
  return 0;
}

}  // namespace

Json spectrum_entry(const std::vector<double>& periods, const std::vector<double>& peaks,
                    const std::vector<double>& ground, double damping, double scale) {
  Json entry{{"point", Json::object()}, {"damping", figure(damping)}, {"periods", periods}};
  for (std::size_t i = 0; i < periods.size(); ++i) {
    const double omega = 2 * std::numbers::pi / periods[i];
    const double peak = std::abs(scale) * peaks[i];
    entry["displacement"].push_back(figure(peak / omega / omega));
    entry["pseudo_velocity"].push_back(figure(peak / omega));
    entry["pseudo_acceleration"].push_back(figure(peak));
  }
  entry["peak_ground"] = figure(std::abs(scale) * largest_size(ground));
  entry["points"] = ground.size();
  return entry;
}

Json identify_entry(const analysis::Identified& found, std::size_t samples, bool has_damping) {
  return {
      {"point", Json::object()},
      {"model", model_json(found.law, has_damping)},
      {"r_squared", figure(found.r_squared)},
      {"rms_residual", figure(found.rms_residual)},
      {"work", {{"measured", figure(found.measured_work)}, {"fitted", figure(found.fitted_work)}}},
      {"force_offset", figure(found.law.offset)},
      {"samples", samples},
      {"samples_fitted", found.x.size() * found.averaged},
      {"chosen",
       {{"first_sample", found.first_sample + 1},
        {"averaged", found.averaged},
        {"x_smoothing", found.x_reach},
        {"v_smoothing", found.v_reach},
        {"largest_slip", figure(found.largest_slip)}}},
      {"loop", loop_json(found)}};
}

std::vector<std::string> identify_cautions(const analysis::Identified& found) {
  std::vector<std::string> all;
  const double peak = largest_size(found.force);
  // Around a loop without hysteresis the work is only noise.
  const double telling_work = 0.05 * peak * largest_size(found.x);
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
