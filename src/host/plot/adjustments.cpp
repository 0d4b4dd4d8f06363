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

// The horizontal axis has its own name, and is `x` unless a parameter is.
void declare_names(study::Scope& scope, const nlohmann::json& model, const std::string& variable,
                   const result::Result* result) {
  const expr::Expr across = scope.model().arguments().probe(0);
  scope.table().add_builtin("x", [across] { return across; });
  if (expr::is_name(variable)) scope.table().add_builtin(variable, [across] { return across; });
  if (!model.contains("parameters")) return;
  static const std::string no_file;
  const study::Field all(model, no_file, "model");
  for (const std::string& name : all.at("parameters").keys()) {
    if (name == variable || !expr::is_name(name)) continue;
    const auto overridden = all.find("overrides") ? all.at("overrides").find(name) : std::nullopt;
    const study::Field given = overridden.value_or(all.at("parameters").at(name));
    const bool is_swept =
        std::ranges::count(result->coordinates, name, &result::Coordinate::key) > 0;
    scope.table().declare(name, given, study::NameTable::Kind::Parameter, [=, &scope] {
      if (is_swept) {
        throw InputError(
            {.option = "formula"},
            quote(name) + " is swept, and is not on the axis. Write one of its values.");
      }
      return scope.expression(given, expr::on::arguments);
    });
  }
}

Trace formula_trace(const std::string& formula, const Scale& across, const std::string& variable,
                    const result::Result* result) {
  constexpr int samples = 400;
  model::Builder nothing;
  study::Scope scope(nothing);
  const nlohmann::json model = result != nullptr && result->study.contains("model")
                                   ? nlohmann::json(result->study["model"])
                                   : nlohmann::json::object();
  declare_names(scope, model, variable, result);
  expr::Locals locals;
  if (variable == "t") locals["t"] = {nothing.model().arguments().probe(0)};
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

bool is_seen(const Trace& trace, const Scales& scales) {
  return std::ranges::any_of(trace.samples, [&](const Sample& own) {
    return own.x >= scales.x.low && own.x <= scales.x.high && own.y >= scales.y.low &&
           own.y <= scales.y.high;
  });
}

// They may widen the vertical axis by half, so that a pole does not flatten the data.
void add_formulas(Figure& figure, const std::vector<std::string>& formulas,
                  const std::string& variable, const result::Result* result) {
  Panel& panel = figure.panels.front();
  const Scale across = extent_across(panel);
  Scale widest = scales_of(panel).y;
  widest.widen(panel.map ? 0 : 0.5);
  const std::size_t first = panel.traces.size();
  for (const std::string& formula : formulas) {
    panel.traces.push_back(formula_trace(formula, across, variable, result));
    panel.traces.back().colour = black - (panel.traces.size() - first - 1) % black;
  }
  const Scale all = scales_of(panel).y;
  if (panel.y.range.empty() && (all.low < widest.low || all.high > widest.high))
    panel.y.range = {std::max(all.low, widest.low), std::min(all.high, widest.high)};
  for (std::size_t i = first; i < panel.traces.size(); ++i) {
    if (is_seen(panel.traces[i], scales_of(panel))) continue;
    figure.omit({quote(panel.traces[i].label) + " has no value near the data.",
                 "Check it, or give a `y_range`."});
  }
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

  const Panel& first = figure.panels.front();
  const Scales scales = scales_of(first);
  if (!(axes.x_range.empty() && axes.y_range.empty()) && !first.map &&
      std::ranges::none_of(first.traces, [&](const Trace& own) { return is_seen(own, scales); }))
    figure.omit({"no value lies within the ranges."});
  if (!axes.formulas.empty()) add_formulas(figure, axes.formulas, variable, result);
}

}  // namespace stiction::plotting
