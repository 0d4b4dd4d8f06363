// One number of each sweep point, as a command offers it for drawing.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/plot/figure.hpp"
#include "host/plot/points.hpp"
#include "host/stats/estimate.hpp"
#include "host/stats/proportion.hpp"

namespace stiction::plotting {

template <class Value>
using OfPoint = std::function<Value(std::size_t point)>;

// A command may derive from it, to add what its own figures need.
struct Quantity {
  std::string name = {};   // for the options `x` and `y`
  std::string label = {};  // for an axis
  OfPoint<stats::Estimate> estimate = {};
  bool is_default = true;
  OfPoint<double> target = {};                            // optional
  OfPoint<std::optional<stats::Interval>> interval = {};  // optional; drawn in place of the error
  // Both or neither. A fault is a word such as "biased", or empty.
  OfPoint<stats::Estimate> bias = {};
  OfPoint<std::string> fault = {};

  [[nodiscard]] Sample sample(double x, std::size_t point) const;

  // Such as "biased at 2 of 5 points", for a panel's title. Empty if no point has a fault.
  [[nodiscard]] std::string faults(const Points& points) const;
};

using Quantities = std::vector<Quantity>;

template <class Own>
Quantities plain(const std::vector<Own>& quantities) {
  return {quantities.begin(), quantities.end()};
}

// `names`, and then those of the quantities.
template <class Own>
std::vector<std::string> names_of(const std::vector<Own>& quantities,
                                  std::vector<std::string> names = {}) {
  for (const Quantity& quantity : quantities) names.push_back(quantity.name);
  return names;
}

// Those that `y` names, or else the default ones. Throws InputError.
template <class Own>
std::vector<Own> choose_quantities(const std::vector<Own>& all, const std::string& y) {
  std::vector<Own> chosen;
  for (const Own& quantity : all) {
    if (y.empty() && quantity.is_default) chosen.push_back(quantity);
  }
  for (const std::size_t i : choose("y", y, names_of(all), "among the result's figures")) {
    chosen.push_back(all[i]);
  }
  return chosen;
}

// One quantity at one sweep point.
struct Curve {
  std::size_t point;
  std::size_t quantity;
  std::string label;
};

// As many as fit in the figure. `names` are those of the quantities.
std::vector<Curve> curves_of(const Points& points, const std::vector<std::string>& names,
                             Figure& figure);

// The part of that name, or a blank one: in an edited file, a point may lack what the first has.
template <class Part>
const Part& named(const std::vector<Part>& parts, const std::string& name) {
  static const Part blank{};
  const auto found =
      std::find_if(parts.begin(), parts.end(), [&](const Part& part) { return part.name == name; });
  return found == parts.end() ? blank : *found;
}

}  // namespace stiction::plotting
