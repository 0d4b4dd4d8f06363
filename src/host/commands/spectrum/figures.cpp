#include "host/commands/spectrum/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/commands/spectrum/entry.hpp"
#include "host/plot/points.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using plotting::Figure;
using plotting::Figures;
using plotting::Panel;
using plotting::Points;
using plotting::Sample;
using plotting::Style;
using plotting::Trace;

constexpr std::size_t most_marked_periods = 15;

// The axes are the ordinates from the last to the first, and then the period.
constexpr std::size_t acceleration_axis = 0;
constexpr std::size_t velocity_axis = 1;
constexpr std::size_t displacement_axis = 2;
constexpr std::size_t period_axis = 3;

// By rising period, however the periods were given.
std::vector<Sample> spectrum_samples(const SpectrumEntry& entry, std::size_t x, std::size_t y) {
  const std::vector<double>& periods = entry.periods;
  const std::vector<double>& across =
      x == period_axis ? periods : entry.ordinates.at(displacement_axis - x).values;
  const auto& [values, errors] = entry.ordinates.at(displacement_axis - y);
  std::vector<std::size_t> order(periods.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return std::isnan(periods[i]); });
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return periods[a] < periods[b]; });
  std::vector<Sample> samples;
  for (const std::size_t i : order) {
    samples.push_back({across[i], values[i],
                       entry.is_ensemble ? plotting::errors_shown * errors[i] : plotting::missing});
  }
  return samples;
}

}  // namespace

Figures spectrum_figures(const result::Result& result, const PlotAxes& axes) {
  const Points points(result);
  std::vector<std::string> names(ordinate_names.rbegin(), ordinate_names.rend());
  names.emplace_back("period");
  const std::size_t x = axes.x.empty()
                            ? period_axis
                            : plotting::choose_one("x", axes.x, names, "an axis of a spectrum");
  const std::vector<std::size_t> chosen =
      !axes.y.empty()
          ? plotting::choose("y", axes.y, {names.begin(), names.end() - 1}, "a spectrum")
      : x == period_axis
          ? std::vector{acceleration_axis, velocity_axis, displacement_axis}
          : std::vector{x == acceleration_axis ? displacement_axis : acceleration_axis};
  Figure figure{"Response spectra"};
  for (const std::size_t y : figure.fit(chosen)) {
    Panel panel{"", {replaced(names[x], "_", "-")}, {replaced(names[y], "_", "-")}};
    for (const std::size_t point : points.drawn_in(figure)) {
      Trace trace{points.label(point), panel.traces.size(), Style::Band,
                  spectrum_samples(result.at<SpectrumEntry>(point), x, y)};
      std::vector<double> across;
      for (const Sample& sample : trace.samples) {
        across.push_back(sample.x);
        if (sample.margin > 0) figure.note = plotting::errors_note;
      }
      if (across.size() <= most_marked_periods) trace.style = Style::MarkedLine;
      panel.x.is_log = x == period_axis && plotting::suits_log_axis(across);
      panel.traces.push_back(std::move(trace));
    }
    if (const double damping = result.at<SpectrumEntry>(0).damping; damping >= 0) {
      panel.title = fmt::format("{:g}% damping", 100 * damping);
    }
    figure.panels.push_back(std::move(panel));
  }
  return {figure};
}

}  // namespace stiction::commands
