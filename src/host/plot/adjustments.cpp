#include "host/plot/adjustments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host/expr/evaluate.hpp"
#include "host/plot/scale.hpp"
#include "host/study/scope.hpp"
#include "host/support/text.hpp"

namespace stiction::plotting {
namespace {

// `name` is "x" or "y".
void adjust_axis(Figure& figure, Axis Panel::*member, const std::string& name,
                 const std::string& label, const std::string& scale,
                 const std::vector<double>& range) {
  if (!scale.empty() && scale != "log" && scale != "linear")
    throw InputError({.option = name + "_scale"},
                     quote(scale) + R"( is no scale. Choose "log" or "linear".)");
  const std::string first = (figure.panels.front().*member).label;
  for (Panel& panel : figure.panels) {
    Axis& axis = panel.*member;
    if (axis.label != first && !(label.empty() && range.empty())) {
      throw InputError(
          {.option = name + (label.empty() ? "_range" : "_label")},
          fmt::format("the panels show {} and {}, and one {} cannot fit both. Choose one "
                      "panel with `x` and `y`.",
                      quote(first), quote(axis.label), label.empty() ? "range" : "label"));
    }
    if (!label.empty()) axis.label = label;
    if (!scale.empty() && axis.categories.empty()) axis.is_log = scale == "log";
    if (range.empty()) continue;
    if (range.size() != 2 || !(range[0] < range[1]) || !Scale().can_show(range[0]) ||
        !Scale().can_show(range[1]))
      throw InputError({.option = name + "_range"},
                       "a range is two rising numbers, such as 0 and 1.");
    if (range[0] <= 0 && scale == "log")
      throw InputError({.option = name + "_range"},
                       "a logarithmic axis is positive. Begin above 0.");
    axis.is_log = axis.is_log && range[0] > 0;
    axis.range = range;
  }
}

void note_what_a_logarithm_hides(Figure& figure) {
  for (const Panel& panel : figure.panels) {
    const auto is_hidden = [&](double x, double y) {
      return (panel.x.is_log && x <= 0) || (panel.y.is_log && y <= 0);
    };
    if (panel.map && is_hidden(panel.map->x.front(), panel.map->y.front()))
      throw InputError("a logarithmic axis of a heat map needs positive values. Make it linear.");
    for (const Trace& trace : panel.traces) {
      if (std::ranges::any_of(trace.samples,
                              [&](const Sample& own) { return is_hidden(own.x, own.y); }))
        figure.omit({"values that are not positive are left off the logarithmic axis."});
    }
  }
}

// Those that are plain numbers, and the same at every sweep point.
expr::Locals parameters_of(const result::Result* result, const model::Model& model) {
  expr::Locals values;
  const result::Json::json_pointer place("/model/parameters");
  if (result == nullptr || !result->study.contains(place)) return values;
  for (const auto& [name, value] : result->study[place].items()) {
    if (value.is_number() &&
        std::ranges::count(result->coordinates, name, &result::Coordinate::key) == 0)
      values[name] = {model.constant(value.get<double>())};
  }
  return values;
}

Trace formula_trace(const std::string& formula, const Scale& across, const std::string& variable,
                    const result::Result* result) {
  constexpr int samples = 400;
  model::Builder nothing;
  study::Scope scope(nothing);
  expr::Locals locals = parameters_of(result, nothing.model());
  locals["x"] = locals[variable] = {nothing.model().arguments().probe(0)};
  const nlohmann::json text = formula;
  const std::string no_file;
  const expr::Expr value =
      scope.expression({text, no_file, "`formula`"}, expr::on::arguments, locals);
  expr::Program program(std::span(&value, 1));
  Trace trace{formula, black, Style::Dashed};
  for (int i = 0; i <= samples; ++i) {
    const double share = static_cast<double>(i) / samples;
    const double x = across.is_log ? across.low * std::pow(across.high / across.low, share)
                                   : std::lerp(across.low, across.high, share);
    trace.samples.push_back({x, program({.arguments = std::span(&x, 1)})[0]});
  }
  return trace;
}

// Over the range that was chosen, or else that of the data.
Scale extent_across(const Panel& panel) {
  Scale across{panel.x.is_log};
  for (const double end : panel.x.range) across.include(end);
  for (const Trace& trace : panel.x.range.empty() ? panel.traces : std::vector<Trace>()) {
    for (const Sample& sample : trace.samples) across.include(sample.x);
  }
  return std::isnan(across.low) ? scales_of(panel).x : across;
}

}  // namespace

void adjust(Figure& figure, const PlotAxes& axes, const result::Result* result) {
  const std::string variable = figure.panels.front().x.label;
  adjust_axis(figure, &Panel::x, "x", axes.x_label, axes.x_scale, axes.x_range);
  adjust_axis(figure, &Panel::y, "y", axes.y_label, axes.y_scale, axes.y_range);
  if (axes.x_scale == "log" || axes.y_scale == "log") note_what_a_logarithm_hides(figure);
  const auto is_sound = [](double inches) { return inches >= 1 && inches <= 40; };
  if (!axes.size.empty() && (axes.size.size() != 2 || !std::ranges::all_of(axes.size, is_sound)))
    throw InputError({.option = "size"},
                     "a size is a width and a height, from 1 to 40 inches each.");
  figure.size = axes.size;

  Panel& first = figure.panels.front();
  const Scale across = extent_across(first);
  for (std::size_t i = 0; i < axes.formulas.size(); ++i) {
    first.traces.push_back(formula_trace(axes.formulas[i], across, variable, result));
    first.traces.back().colour = black - i % black;
  }
}

}  // namespace stiction::plotting
