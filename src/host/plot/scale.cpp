#include "host/plot/scale.hpp"

#include <cmath>

namespace stiction::plotting {
namespace {

// Leaves room to widen a range without overflow.
constexpr double largest = 1e270;

void include_map(const HeatMap& map, Scales& scales) {
  for (const double edge : cell_edges(map.x, scales.x.is_log)) scales.x.include(edge);
  for (const double edge : cell_edges(map.y, scales.y.is_log)) scales.y.include(edge);
  for (const double value : map.values) scales.colour.include(value);
}

void include_categories(const Axis& axis, Scale& scale) {
  if (axis.categories.empty()) return;
  scale.include(-0.5);
  scale.include(static_cast<double>(axis.categories.size()) - 0.5);
}

}  // namespace

bool Scale::can_show(double value) const {
  return std::abs(value) < largest && (!is_log || value > 1 / largest);
}

void Scale::include(double value) {
  if (!can_show(value)) return;
  low = std::fmin(low, value);
  high = std::fmax(high, value);
}

void Scale::widen(double share) {
  if (std::isnan(low)) include(1);
  if (high - low <= 1e-10 * std::abs(high) + 1 / largest) {
    const double margin = std::abs(high) > 1 / largest ? std::abs(high) / 10 : 1;
    low -= margin;
    high += margin;
  } else if (is_log) {
    const double factor = std::exp(share * (std::log(high) - std::log(low)));
    low /= factor;
    high *= factor;
  } else {
    const double margin = share * (high - low);
    low -= margin;
    high += margin;
  }
}

bool Scale::is_narrow() const { return high - low < 1e-3 * std::abs(high); }

Scales scales_of(const Panel& panel) {
  Scales scales{{panel.x.is_log}, {panel.y.is_log}, {}};
  if (panel.map) include_map(*panel.map, scales);
  include_categories(panel.x, scales.x);
  bool needs_room_across = false;
  bool stands_on_zero = false;
  for (const Trace& trace : panel.traces) {
    double last_x = missing;
    for (const Sample& sample : trace.samples) {
      if (!scales.can_show(sample)) continue;
      scales.x.include(sample.x);
      if (!panel.x.range.empty() && (sample.x < panel.x.range[0] || sample.x > panel.x.range[1]))
        continue;
      for (const double side : {sample.lean - sample.margin, 0.0, sample.lean + sample.margin}) {
        scales.y.include(sample.y + side);
      }
      needs_room_across = needs_room_across || sample.x < last_x || trace.style == Style::Marks ||
                          trace.style == Style::MarkedLine;
      last_x = sample.x;
    }
    stands_on_zero = stands_on_zero || trace.style == Style::Area;
  }
  scales.x.widen(needs_room_across && panel.x.categories.empty() ? 0.05 : 0);
  scales.y.widen(panel.map ? 0 : 0.05);
  if (stands_on_zero && !scales.y.is_log) scales.y.low = 0;
  scales.colour.widen(0);
  if (!panel.x.range.empty()) scales.x = {panel.x.is_log, panel.x.range[0], panel.x.range[1]};
  if (!panel.y.range.empty()) scales.y = {panel.y.is_log, panel.y.range[0], panel.y.range[1]};
  return scales;
}

std::vector<double> cell_edges(const std::vector<double>& centres, bool is_log) {
  if (centres.size() == 1) {
    const double half = centres[0] == 0 ? 0.5 : std::abs(centres[0]) / 2;
    return {centres[0] - half, centres[0] + half};
  }
  const auto towards = [is_log](double from, double to, double share) {
    return is_log ? from * std::pow(to / from, share) : std::lerp(from, to, share);
  };
  std::vector<double> edges;
  for (std::size_t i = 1; i < centres.size(); ++i) {
    if (i == 1) edges.push_back(towards(centres[0], centres[1], -0.5));
    edges.push_back(towards(centres[i - 1], centres[i], 0.5));
    if (i + 1 == centres.size()) edges.push_back(towards(centres[i - 1], centres[i], 1.5));
  }
  return edges;
}

}  // namespace stiction::plotting
