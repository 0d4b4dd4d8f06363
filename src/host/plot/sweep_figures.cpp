#include "host/plot/sweep_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::plotting {
namespace {

constexpr std::size_t most_marks = 40;
constexpr std::size_t fewest_cells = 6;  // along each side of a heat map that nobody asked for
constexpr std::size_t most_cells = 150;

void note_errors(Figure& figure) {
  for (const Panel& panel : figure.panels) {
    for (const Trace& trace : panel.traces) {
      for (const Sample& sample : trace.samples) {
        if (sample.margin > 0) figure.note = errors_note;
        if (sample.lean == 0) continue;
        figure.note = "Bars: Wilson's 95% interval for a condition, else ± 2 standard errors";
        return;
      }
    }
  }
}

// The sampled places of a key, each with its cell.
std::map<std::size_t, std::size_t> cells_along(const Key& key, std::vector<double>& centres,
                                               Figure& figure) {
  std::map<std::size_t, std::size_t> cells;
  for (const std::size_t place :
       figure.pick(key.numbers.size(), most_cells, "values of " + printable(key.name))) {
    cells[place] = centres.size();
    centres.push_back(key.numbers[place]);
  }
  return cells;
}

// A panel for each quantity, with a curve for each setting of the keys other than `x`.
Figure sweep_curves(const Points& points, const Key& x, const Quantities& quantities) {
  Figure figure{x.name.empty() ? "Estimates" : "Against " + x.name};
  std::vector<std::vector<std::size_t>> groups = points.groups(&x);
  for (std::vector<std::size_t>& group : groups) {
    std::stable_sort(group.begin(), group.end(),
                     [&](std::size_t a, std::size_t b) { return x.places[a] < x.places[b]; });
  }
  const std::vector<std::size_t> drawn = figure.pick(groups.size(), most_curves, "curves");
  const Style style = x.numbers.empty()               ? Style::Marks
                      : x.numbers.size() > most_marks ? Style::Band
                                                      : Style::MarkedLine;
  for (const Quantity& quantity : figure.fit(quantities)) {
    Panel panel{"", x.axis(), {quantity.label}};
    Trace target{"target", black, Style::Dashed};
    std::vector<double> values;
    for (std::size_t curve = 0; curve < drawn.size(); ++curve) {
      const std::vector<std::size_t>& group = groups[drawn[curve]];
      // Marks over one name stand side by side.
      const double place = (static_cast<double>(curve) + 0.5) / static_cast<double>(drawn.size());
      const double shift = x.numbers.empty() ? (place - 0.5) / 2 : 0;
      Trace trace{points.label(group[0], &x), curve, style};
      for (const std::size_t point : group) {
        trace.samples.push_back(quantity.sample(x.position(point) + shift, point));
        values.push_back(trace.samples.back().y);
        if (!quantity.target) continue;
        const double wanted = quantity.target(point);
        for (const double side : x.numbers.empty() ? std::vector{-0.5, 0.5} : std::vector{0.0}) {
          target.samples.push_back({x.position(point) + side, wanted});
        }
      }
      target.samples.push_back({missing, missing});
      thin(trace, figure);
      panel.traces.push_back(std::move(trace));
    }
    if (quantity.target) panel.traces.push_back(std::move(target));
    panel.y.is_log = quantity.target && (panel.x.is_log || spans_decades(values));
    figure.panels.push_back(std::move(panel));
  }
  note_errors(figure);
  return figure;
}

Figure heat_maps(const Points& points, const Key& x, const Key& y, const Quantities& quantities) {
  if (x.moves_with(&y) || x.numbers.empty() || y.numbers.empty()) {
    throw InputError(
        fmt::format("`x` {} `y` {}: a heat map needs two swept keys that take numbers and are not "
                    "zipped together. For curves, give an "
                    "observable as `y`.",
                    printable(x.name), printable(y.name)));
  }
  Figure figure{fmt::format("Over {} and {}", x.name, y.name)};
  HeatMap blank;
  const auto across = cells_along(x, blank.x, figure);
  const auto up = cells_along(y, blank.y, figure);
  blank.values.assign(across.size() * up.size(), missing);
  const std::vector<std::vector<std::size_t>> groups = points.groups(&x, &y);
  for (const Quantity& quantity : quantities) {
    for (const std::size_t group : figure.pick(groups.size(), most_panels, "heat maps")) {
      if (figure.panels.size() == most_panels) {
        figure.omit_panels(quantities.size() * groups.size());
        return figure;
      }
      HeatMap map = blank;
      map.label = quantity.label;
      for (const std::size_t point : groups[group]) {
        if (!across.contains(x.places[point]) || !up.contains(y.places[point])) continue;
        map.values[up.at(y.places[point]) * across.size() + across.at(x.places[point])] =
            quantity.estimate(point).value;
      }
      figure.panels.push_back(
          {points.label(groups[group][0], &x, &y), x.axis(), y.axis(), {}, std::move(map)});
    }
  }
  return figure;
}

}  // namespace

std::optional<Figure> along_keys(const Points& points, const Quantities& all, const PlotAxes& axes,
                                 std::vector<std::string> other_axes) {
  for (const Key& key : points.keys()) other_axes.insert(other_axes.begin(), key.name);
  if (!axes.x.empty()) choose_one("x", axes.x, other_axes, "an axis of this result");
  // An observable may share its name with a parameter.
  const bool y_is_quantity = std::any_of(
      all.begin(), all.end(), [&](const Quantity& quantity) { return quantity.name == axes.y; });
  const Key* x = points.find(axes.x);
  const Key* y = y_is_quantity ? nullptr : points.find(axes.y);
  if (x != nullptr && y != nullptr) return heat_maps(points, *x, *y, choose_quantities(all, ""));
  if (x != nullptr) return sweep_curves(points, *x, choose_quantities(all, axes.y));
  if (y == nullptr) return std::nullopt;
  throw InputError({.option = "y"},
                   fmt::format("{} is a swept key, which goes up only in a heat map. Give another "
                               "swept key as `x`, or give this one as `x` for a curve.",
                               quote(axes.y)));
}

Figure one_against_another(const Points& points, const Quantity& x, const Quantities& quantities) {
  Figure figure{"Against " + x.label};
  for (const Quantity& quantity : figure.fit(quantities)) {
    Trace trace{"", 0, Style::Marks};
    for (const std::size_t point : figure.pick(points.size(), 5000, "sweep points")) {
      trace.samples.push_back(quantity.sample(x.estimate(point).value, point));
    }
    figure.panels.push_back({"", {x.label}, {quantity.label}, {trace}});
  }
  note_errors(figure);
  return figure;
}

Figure sweep_figure(const Points& points, const Quantities& quantities) {
  std::vector<const Key*> keys;
  for (const Key& key : points.keys()) keys.push_back(&key);
  if (keys.empty()) {
    return sweep_curves(points, {"", {""}, {}, std::vector<std::size_t>(points.size())},
                        quantities);
  }
  const auto rank = [](const Key* key) {
    return std::pair(key->numbers.size() > 1, key->labels.size());
  };
  std::stable_sort(keys.begin(), keys.end(),
                   [&](const Key* a, const Key* b) { return rank(a) > rank(b); });
  const Key* across = keys[0];
  std::erase_if(keys, [&](const Key* key) { return key != across && key->moves_with(across); });
  return keys.size() > 1 && keys[1]->numbers.size() >= fewest_cells
             ? heat_maps(points, *keys[0], *keys[1], quantities)
             : sweep_curves(points, *keys[0], quantities);
}

}  // namespace stiction::plotting
