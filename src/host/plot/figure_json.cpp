#include "host/plot/figure_json.hpp"

#include <cmath>

#include "host/plot/scale.hpp"

namespace stiction::plotting {
namespace {

using result::Json;

Json number_or_null(double value) { return std::isfinite(value) ? Json(value) : Json(); }

Json axis_json(const Axis& axis) {
  return {{"label", axis.label},
          {"log", axis.is_log},
          {"categories", axis.categories},
          {"range", axis.range}};
}

Json trace_json(const Trace& trace) {
  constexpr std::array styles{"line", "dashed", "broad", "area",
                              "band", "spread", "marks", "marked-line"};
  Json own{{"label", trace.label},
           {"colour", colours.at(trace.colour)},
           {"style", styles.at(static_cast<std::size_t>(trace.style))}};
  for (const char* key : {"x", "y", "low", "high"}) own[key] = Json::array();
  for (const Sample& sample : trace.samples) {
    own["x"].push_back(number_or_null(sample.x));
    own["y"].push_back(number_or_null(sample.y));
    own["low"].push_back(number_or_null(sample.y + sample.lean - sample.margin));
    own["high"].push_back(number_or_null(sample.y + sample.lean + sample.margin));
  }
  return own;
}

Json panel_json(const Panel& panel) {
  Json own{{"title", panel.title},
           {"x", axis_json(panel.x)},
           {"y", axis_json(panel.y)},
           {"traces", Json::array()}};
  for (const Trace& trace : panel.traces) own["traces"].push_back(trace_json(trace));
  if (!panel.map) return own;
  own["map"] = {{"label", panel.map->label},
                {"x_edges", cell_edges(panel.map->x, panel.x.is_log)},
                {"y_edges", cell_edges(panel.map->y, panel.y.is_log)}};
  for (const double value : panel.map->values)
    own["map"]["values"].push_back(number_or_null(value));
  return own;
}

}  // namespace

Json figure_json(const Figure& figure) {
  Json own{{"caption", figure.caption}, {"note", figure.note}, {"size", figure.size}};
  for (const Panel& panel : figure.panels) own["panels"].push_back(panel_json(panel));
  return own;
}

}  // namespace stiction::plotting
