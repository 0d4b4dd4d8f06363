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

// In the order of their panels.
std::vector<std::string> drawn_ordinates(const SpectrumEntry& entry) {
  std::vector<std::string> names(ordinate_names.rbegin(), ordinate_names.rend());
  if (!entry.yield_acceleration.empty())
    names.insert(names.begin(), {"yield_acceleration", "inelastic_displacement"});
  return names;
}

SpectrumEntry::Ordinate along_axis(const SpectrumEntry& entry, const std::string& name) {
  for (std::size_t i = 0; i < ordinate_names.size(); ++i) {
    if (name == ordinate_names.at(i)) return entry.ordinates.at(i);
  }
  std::vector<double> values = name == "period"               ? entry.periods
                               : name == "yield_acceleration" ? entry.yield_acceleration
                                                              : entry.inelastic_displacement;
  values.resize(entry.periods.size(), plotting::missing);
  return {values, std::vector(values.size(), plotting::missing)};
}

// By rising period, however the periods were given.
std::vector<Sample> spectrum_samples(const SpectrumEntry& entry, const std::string& x,
                                     const std::string& y) {
  const std::vector<double>& periods = entry.periods;
  const std::vector<double> across = along_axis(entry, x).values;
  const auto [values, errors] = along_axis(entry, y);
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
  const bool is_inelastic = !result.at<SpectrumEntry>(0).yield_acceleration.empty();
  std::vector<std::string> names = drawn_ordinates(result.at<SpectrumEntry>(0));
  const std::size_t period_axis = names.size();
  names.emplace_back("period");
  const std::size_t x = axes.x.empty()
                            ? period_axis
                            : plotting::choose_one("x", axes.x, names, "an axis of a spectrum");
  // The acceleration comes first, and the displacement last.
  std::vector<std::size_t> chosen{0, 1, 2};
  if (is_inelastic) chosen.pop_back();
  if (x != period_axis) chosen = {x == 0 ? chosen.back() : 0};
  if (!axes.y.empty())
    chosen = plotting::choose("y", axes.y, {names.begin(), names.end() - 1}, "a spectrum");

  Figure figure{"Response spectra"};
  for (const std::size_t y : figure.fit(chosen)) {
    Panel panel{"", {replaced(names[x], "_", "-")}, {replaced(names[y], "_", "-")}};
    for (const std::size_t point : points.drawn_in(figure)) {
      Trace trace{points.label(point), panel.traces.size(), Style::Band,
                  spectrum_samples(result.at<SpectrumEntry>(point), names[x], names[y])};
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
