#include "host/io/identify_json.hpp"

#include <algorithm>

namespace stiction::io {
namespace {

constexpr std::size_t most_loop_points = 2'000;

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

}  // namespace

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

}  // namespace stiction::io
