#include "host/plot/record_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/plot/result_file.hpp"

namespace stiction::plotting {
namespace {

constexpr std::size_t most_marked_periods = 15;

std::string label_of(std::string name) {
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

// By rising period, however the periods were given.
std::vector<Sample> spectrum_samples(const Json& entry, const std::string& x,
                                     const std::string& y) {
  const std::vector<double> periods = reals(entry.at("periods"));
  const std::vector<double> across = x == "period" ? periods : reals(entry.at(x), periods.size());
  const std::vector<double> values = reals(entry.at(y), periods.size());
  const std::vector<double> errors = reals_if_any(entry, y + "_stderr", periods.size());
  std::vector<std::size_t> order(periods.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return std::isnan(periods[i]); });
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return periods[a] < periods[b]; });
  std::vector<Sample> samples;
  for (const std::size_t i : order) {
    samples.push_back({across[i], values[i], errors_shown * errors[i]});
  }
  return samples;
}

}  // namespace

Figure spectrum_figure(const Points& points, const PlotAxes& axes) {
  const std::vector<std::string> names{"pseudo_acceleration", "pseudo_velocity", "displacement",
                                       "period"};
  const std::string x = axes.x.empty() ? "period" : axes.x;
  choose_one("--x", x, names, "an axis of a spectrum");
  const std::vector<std::size_t> chosen =
      !axes.y.empty() ? choose("--y", axes.y, {names.begin(), names.end() - 1}, "a spectrum")
      : x == "period" ? std::vector<std::size_t>{0, 1, 2}
                      : std::vector<std::size_t>{x == names[0] ? 2U : 0U};
  Figure figure{"Response spectra"};
  for (const std::size_t spectrum : figure.fit(chosen)) {
    Panel panel{"", {label_of(x)}, {label_of(names[spectrum])}};
    for (const std::size_t point : points.drawn_in(figure)) {
      Trace trace{points.label(point), panel.traces.size(), Style::Band,
                  spectrum_samples(points.at(point), x, names[spectrum])};
      std::vector<double> across;
      for (const Sample& sample : trace.samples) {
        across.push_back(sample.x);
        if (sample.margin > 0) figure.note = errors_note;
      }
      if (across.size() <= most_marked_periods) trace.style = Style::MarkedLine;
      panel.x.is_log = x == "period" && suits_log_axis(across);
      panel.traces.push_back(std::move(trace));
    }
    if (const double damping = real_at(points.at(0), Pointer("/damping")); damping >= 0) {
      panel.title = fmt::format("{:g}% damping", 100 * damping);
    }
    figure.panels.push_back(std::move(panel));
  }
  return figure;
}

Figure loop_figure(const Json& entry, const PlotAxes& axes) {
  const bool is_by_sample =
      !axes.x.empty() && choose_one("--x", axes.x, {"x", "sample"}, "an axis of a loop") == 1;
  choose("--y", axes.y, {"force"}, "an axis of a loop");
  Figure figure{"The identified model's force over the measured one"};
  const Json& loop = entry.at("loop");
  std::vector<double> across = reals(loop.at("x"));
  if (is_by_sample) std::iota(across.begin(), across.end(), 1);
  const auto trace_of = [&](const char* key, const std::string& label, std::size_t colour) {
    const std::vector<double> forces = reals(loop.at(key), across.size());
    Trace trace{label, colour, colour == grey ? Style::Broad : Style::Line};
    for (std::size_t i = 0; i < forces.size(); ++i) trace.samples.push_back({across[i], forces[i]});
    thin(trace, figure);
    return trace;
  };
  const std::string fitted = fmt::format("identified, R² = {:.5f}", real(entry.at("r_squared")));
  figure.panels.push_back({"",
                           {is_by_sample ? "sample" : "displacement"},
                           {"force"},
                           {trace_of("force", "measured", grey), trace_of("fitted", fitted, 1)}});
  return figure;
}

}  // namespace stiction::plotting
