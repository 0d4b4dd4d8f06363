#include "host/commands/run/ensemble_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace stiction::commands {
namespace {

using plotting::Figure;
using plotting::missing;
using plotting::Panel;
using plotting::Points;
using plotting::Sample;
using plotting::Style;
using plotting::Trace;

std::vector<Sample> time_course(const Series& series, bool is_variance) {
  std::vector<Sample> samples;
  for (std::size_t i = 0; i < series.t.size(); ++i) {
    samples.push_back(is_variance ? Sample{series.t[i], series.variance[i]}
                                  : Sample{series.t[i], series.mean[i],
                                           plotting::errors_shown * series.standard_error[i]});
  }
  return samples;
}

Trace spread_trace(const Series& series) {
  Trace trace{"± 1 standard deviation", 0, Style::Spread};
  for (std::size_t i = 0; i < series.t.size(); ++i) {
    trace.samples.push_back({series.t[i], series.mean[i], std::sqrt(series.variance[i])});
  }
  return trace;
}

bool has_margin(const Trace& trace) {
  return std::any_of(trace.samples.begin(), trace.samples.end(),
                     [](const Sample& sample) { return sample.margin > 0; });
}

Panel series_panel(const Points& points, const EnsembleQuantity& quantity, Figure& figure) {
  const std::string faults = quantity.faults(points);
  Panel panel{faults.empty() ? "" : "at the end: " + faults, {"t"}, {quantity.label}};
  Trace target{"target", plotting::black, Style::Dashed};
  std::vector<double> levels;
  std::size_t colour = 0;
  for (const std::size_t point : points.drawn_in(figure)) {
    const Series* series = quantity.series(point);
    Trace trace{points.label(point), colour++, Style::Band};
    if (series != nullptr) trace.samples = time_course(*series, quantity.is_variance);
    const bool shows_spread = !quantity.target && points.size() == 1 && has_margin(trace);
    if (has_margin(trace) && !shows_spread) figure.note = plotting::errors_note;
    if (quantity.target && !trace.samples.empty()) {
      const double wanted = quantity.target(point);
      // Drawn twice, a dashed line would close its own gaps.
      if (std::count(levels.begin(), levels.end(), wanted) == 0) {
        target.samples.insert(target.samples.end(), {{trace.samples.front().x, wanted},
                                                     {trace.samples.back().x, wanted},
                                                     {missing, missing}});
      }
      levels.insert(levels.end(), {wanted, trace.samples.back().y});
    } else if (shows_spread) {
      trace.label = "mean ± 2 standard errors";
      panel.traces.push_back(spread_trace(*series));
    }
    panel.traces.push_back(std::move(trace));
  }
  if (std::isfinite(target.samples.empty() ? missing : target.samples[0].y)) {
    panel.traces.push_back(std::move(target));
  }
  panel.y.is_log = plotting::spans_decades(levels);
  for (Trace& trace : panel.traces) thin(trace, figure);
  return panel;
}

std::vector<Sample> density_outline(const Histogram& histogram) {
  const std::vector<double>& edges = histogram.edges;
  const std::vector<double> densities = histogram.densities();
  std::vector<Sample> samples{{edges.front(), 0}};
  for (std::size_t i = 0; i < densities.size(); ++i) {
    samples.insert(samples.end(), {{edges[i], densities[i]}, {edges[i + 1], densities[i]}});
  }
  samples.push_back({edges.back(), 0});
  return samples;
}

// Those that have that part at some point.
template <class Part>
EnsembleQuantities those_with(plotting::OfPoint<const Part*> EnsembleQuantity::*part,
                              const Points& points, EnsembleQuantities quantities) {
  std::erase_if(quantities, [&](const EnsembleQuantity& quantity) {
    for (std::size_t point = 0; quantity.*part && point < points.size(); ++point) {
      if ((quantity.*part)(point) != nullptr) return false;
    }
    return true;
  });
  return quantities;
}

}  // namespace

Figure series_figure(const Points& points, const EnsembleQuantities& quantities) {
  Figure figure{"Against time"};
  for (const EnsembleQuantity& quantity :
       figure.fit(those_with(&EnsembleQuantity::series, points, quantities))) {
    figure.panels.push_back(series_panel(points, quantity, figure));
  }
  return figure;
}

Figure histogram_figure(const Points& points, const EnsembleQuantities& quantities) {
  Figure figure{"Distributions"};
  for (const EnsembleQuantity& quantity :
       figure.fit(those_with(&EnsembleQuantity::histogram, points, quantities))) {
    Panel panel{quantity.faults(points), {quantity.label}, {"probability density"}};
    double outside = 0;
    for (const std::size_t point : points.drawn_in(figure)) {
      Trace trace{points.label(point), panel.traces.size(), Style::Area};
      if (const Histogram* histogram = quantity.histogram(point)) {
        trace.samples = density_outline(*histogram);
        outside = std::fmax(outside, histogram->share_outside());
      }
      thin(trace, figure);
      panel.traces.push_back(std::move(trace));
    }
    if (outside >= 1e-3) {
      panel.title += fmt::format("{}{}{:.3g}% of the paths lie outside the range",
                                 panel.title.empty() ? "" : "; ", points.size() > 1 ? "up to " : "",
                                 100 * outside);
    }
    figure.panels.push_back(std::move(panel));
  }
  return figure;
}

}  // namespace stiction::commands
