#include "host/plot/ensemble_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/plot/result_file.hpp"

namespace stiction::plotting {
namespace {

// The margin is `factor` times the list `key`, or its root for a variance.
Trace course(const Json& series, const Quantity& quantity, const std::string& key, double factor) {
  const std::vector<double> times = reals(series.at("t"));
  const std::vector<double> values = reals(series.at(quantity.value.back()), times.size());
  const std::vector<double> widths = reals_if_any(series, quantity.error ? key : "", times.size());
  Trace trace;
  for (std::size_t i = 0; i < times.size(); ++i) {
    trace.samples.push_back(
        {times[i], values[i], factor * (key == "variance" ? std::sqrt(widths[i]) : widths[i])});
  }
  return trace;
}

bool has_margin(const Trace& trace) {
  return std::any_of(trace.samples.begin(), trace.samples.end(),
                     [](const Sample& sample) { return sample.margin > 0; });
}

Panel series_panel(const Points& points, const Quantity& quantity, const Pointer& where,
                   Figure& figure) {
  Panel panel{"", {"t"}, {quantity.label}};
  Trace target{"target", black, Style::Dashed};
  std::vector<double> levels;
  std::size_t colour = 0;
  for (const std::size_t point : points.drawn_in(figure)) {
    const Json& entry = points.at(point);
    Trace trace =
        entry.contains(where) ? course(entry.at(where), quantity, "stderr", errors_shown) : Trace();
    trace.label = points.label(point);
    trace.colour = colour++;
    trace.style = Style::Band;
    const bool shows_spread = !quantity.target && points.size() == 1 && has_margin(trace);
    if (has_margin(trace) && !shows_spread) figure.note = errors_note;
    if (quantity.target && !trace.samples.empty()) {
      const double wanted = real_at(entry, *quantity.target);
      // Drawn twice, a dashed line would close its own gaps.
      if (std::count(levels.begin(), levels.end(), wanted) == 0) {
        target.samples.insert(target.samples.end(), {{trace.samples.front().x, wanted},
                                                     {trace.samples.back().x, wanted},
                                                     {missing, missing}});
      }
      levels.insert(levels.end(), {wanted, trace.samples.back().y});
    } else if (shows_spread) {
      trace.label = "mean ± 2 standard errors";
      Trace spread = course(entry.at(where), quantity, "variance", 1);
      panel.traces.push_back({"± 1 standard deviation", 0, Style::Spread, spread.samples});
    }
    panel.traces.push_back(std::move(trace));
  }
  if (std::isfinite(target.samples.empty() ? missing : target.samples[0].y)) {
    panel.traces.push_back(std::move(target));
  }
  panel.y.is_log = spans_decades(levels);
  for (Trace& trace : panel.traces) thin(trace, figure);
  return panel;
}

// The outline of the density. `outside` rises to the share of the paths beyond the range.
std::vector<Sample> outline(const Json& histogram, double& outside) {
  const std::vector<double> counts = reals(histogram.at("counts"));
  const std::vector<double> edges = reals(histogram.at("edges"), counts.size() + 1);
  const double beyond = real(histogram.at("below")) + real(histogram.at("above"));
  const double total = std::accumulate(counts.begin(), counts.end(), beyond);
  outside = std::fmax(outside, beyond / total);
  std::vector<Sample> samples{{edges.front(), 0}};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double density = counts[i] / total / (edges[i + 1] - edges[i]);
    samples.insert(samples.end(), {{edges[i], density}, {edges[i + 1], density}});
  }
  samples.push_back({edges.back(), 0});
  return samples;
}

bool any_has(const Points& points, const Pointer& pointer) {
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (points.at(point).contains(pointer)) return true;
  }
  return false;
}

}  // namespace

Figure series_figure(const Points& points, const std::vector<Quantity>& quantities) {
  Figure figure{"Against time"};
  std::vector<Quantity> present;
  for (const Quantity& quantity : quantities) {
    if (quantity.series && any_has(points, *quantity.series)) present.push_back(quantity);
  }
  for (const Quantity& quantity : figure.fit(present)) {
    figure.panels.push_back(
        series_panel(points, quantity, quantity.series.value_or(Pointer()), figure));
  }
  return figure;
}

Figure histogram_figure(const Points& points, const std::vector<Quantity>& quantities) {
  Figure figure{"Distributions"};
  std::vector<std::pair<std::string, Pointer>> present;
  for (const Quantity& quantity : quantities) {
    const Pointer where = quantity.value.parent_pointer() / "histogram";
    if (quantity.value.back() == "mean" && any_has(points, where)) {
      present.emplace_back(quantity.label, where);
    }
  }
  for (const auto& [label, where] : figure.fit(present)) {
    Panel panel{"", {label}, {"probability density"}};
    double outside = 0;
    for (const std::size_t point : points.drawn_in(figure)) {
      const Json& entry = points.at(point);
      Trace trace{points.label(point), panel.traces.size(), Style::Area};
      if (entry.contains(where)) trace.samples = outline(entry.at(where), outside);
      thin(trace, figure);
      panel.traces.push_back(std::move(trace));
    }
    if (outside >= 1e-3) {
      panel.title = fmt::format("{}{:.3g}% of the paths lie outside the range",
                                points.size() > 1 ? "up to " : "", 100 * outside);
    }
    figure.panels.push_back(std::move(panel));
  }
  return figure;
}

Figure profile_figure(const Points& points) {
  Figure figure{"The temperature of each coordinate", errors_note};
  const Pointer where("/temperature/kinetic/by_coordinate");
  Panel panel{"", {"coordinate"}, {"kinetic temperature"}};
  std::vector<std::string>& names = panel.x.categories;
  std::vector<double> values;
  for (const std::size_t point : points.drawn_in(figure)) {
    if (!points.at(point).contains(where)) continue;
    Trace trace{points.label(point), panel.traces.size(), Style::MarkedLine};
    for (const auto& [name, estimate] : points.at(point).at(where).items()) {
      const auto place = std::find(names.begin(), names.end(), name) - names.begin();
      if (static_cast<std::size_t>(place) == names.size()) names.push_back(name);
      values.push_back(real(estimate.at("mean")));
      trace.samples.push_back(
          {static_cast<double>(place), values.back(), errors_shown * real(estimate.at("stderr"))});
    }
    panel.traces.push_back(std::move(trace));
  }
  panel.y.is_log = spans_decades(values);
  if (names.size() > 1) figure.panels.push_back(std::move(panel));
  return figure;
}

}  // namespace stiction::plotting
