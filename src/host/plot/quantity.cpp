#include "host/plot/quantity.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace stiction::plotting {

Sample Quantity::sample(double x, std::size_t point) const {
  const auto [y, error] = estimate(point);
  // A probability of 0 or 1 has no standard error, and is uncertain all the same.
  const auto [lower, upper] =
      interval ? interval(point).value_or(stats::Interval()) : stats::Interval();
  if (std::isnan(upper - lower)) return {x, y, errors_shown * error};
  return {x, y, (upper - lower) / 2, (upper + lower) / 2 - y};
}

std::string Quantity::faults(const Points& points) const {
  std::map<std::string, std::size_t> counts;
  for (std::size_t point = 0; fault && point < points.size(); ++point) ++counts[fault(point)];
  counts.erase("");
  std::string text;
  for (const auto& [word, count] : counts) {
    text += (text.empty() ? "" : ", ") + word;
    if (points.size() > 1) text += fmt::format(" at {} of {} points", count, points.size());
  }
  return text;
}

std::vector<Curve> curves_of(const Points& points, const std::vector<std::string>& names,
                             Figure& figure) {
  std::vector<Curve> curves;
  for (const std::size_t i : figure.pick(points.size() * names.size(), most_curves, "curves")) {
    Curve curve{i / names.size(), i % names.size(), points.label(i / names.size())};
    const std::string& name = names[curve.quantity];
    if (curve.label.empty()) {
      curve.label = name;
    } else if (names.size() > 1) {
      curve.label.insert(0, name + ", ");
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

}  // namespace stiction::plotting
