#include "host/commands/converge/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/commands/converge/converge.hpp"
#include "host/commands/converge/entry.hpp"
#include "host/plot/sweep_figures.hpp"
#include "host/records/lines.hpp"
#include "host/result/text_table.hpp"

namespace stiction::commands {
namespace {

using plotting::Curve;
using plotting::errors_shown;
using plotting::Figure;
using plotting::Figures;
using plotting::named;
using plotting::Panel;
using plotting::Points;
using plotting::Sample;
using plotting::Style;

// The order of a strong error, or of an observable's weak one.
struct OrderQuantity : plotting::Quantity {
  bool is_weak = false;
  std::size_t strong = 0;  // its place in strong_errors
  std::string observable = {};

  [[nodiscard]] StrongFit fit(const ConvergeEntry& entry) const {
    if (!is_weak) return entry.strong_fits.at(strong);
    const WeakFit& weak = named(entry.weak_fits, observable);
    return {.order = weak.order, .verdict = weak.verdict};
  }

  [[nodiscard]] StrongError error(const LevelErrors& level) const {
    if (!is_weak) return level.strong.at(strong);
    const stats::Estimate weak = named(level.weak, observable).estimate;
    return {weak, std::abs(weak.value)};
  }
};

using OrderQuantities = std::vector<OrderQuantity>;

OrderQuantities order_quantities(const result::Result& result) {
  OrderQuantities all;
  for (const std::string name : strong_errors) {
    all.push_back({{name, "strong order, " + name}, false, all.size()});
  }
  for (const WeakFit& fit : result.at<ConvergeEntry>(0).weak_fits) {
    all.push_back(
        {{"weak." + fit.name, "weak order of " + fit.name, {}, false}, true, 0, fit.name});
  }
  for (OrderQuantity& order : all) {
    order.estimate = [&result, order](std::size_t point) {
      return order.fit(result.at<ConvergeEntry>(point)).order;
    };
  }
  return all;
}

// An observable's name stands for its weak error, unless a strong error has that name.
std::string with_weak_prefixes(const std::string& names, const std::vector<std::string>& known) {
  if (std::count(known.begin(), known.end(), names) > 0) return names;
  if (std::count(known.begin(), known.end(), "weak." + names) > 0) return "weak." + names;
  const std::size_t comma = names.find(',');
  if (comma == std::string::npos) return names;
  return with_weak_prefixes(names.substr(0, comma), known) + ',' +
         with_weak_prefixes(std::string(records::trimmed(names.substr(comma + 1))), known);
}

// The least-squares line passes through the centre of the logarithms.
std::vector<Sample> fitted_line(const std::vector<Sample>& errors,
                                const std::vector<LevelErrors>& levels, double order) {
  double offset = 0;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    offset += (std::log(errors[i].y) - order * std::log(levels[i].step)) /
              static_cast<double>(levels.size());
  }
  std::vector<Sample> line;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    line.push_back({errors[i].x, std::exp(offset + order * std::log(levels[i].step))});
  }
  return line;
}

std::string error_label(const OrderQuantities& orders, double power) {
  const auto weak = static_cast<std::size_t>(std::count_if(
      orders.begin(), orders.end(), [](const OrderQuantity& order) { return order.is_weak; }));
  if (weak > 0) return weak == orders.size() ? "|weak error|" : "error";
  const std::string norm = power == 2   ? "root-mean-square error"
                           : power == 1 ? "mean error"
                                        : fmt::format("error in the p-norm, p = {:g}", power);
  return orders.size() == 1 ? norm + ", " + orders[0].name : norm;
}

// `x` is "step" or "steps".
Panel errors_panel(const result::Result& result, const OrderQuantities& orders,
                   const std::vector<Curve>& curves, const std::string& x) {
  const double power = error_power(result);
  Panel panel{"", {x, true}, {error_label(orders, power), true}};
  for (std::size_t colour = 0; colour < curves.size(); ++colour) {
    const auto& entry = result.at<ConvergeEntry>(curves[colour].point);
    const OrderQuantity& order = orders[curves[colour].quantity];
    const double root = order.is_weak ? 1 : 1 / power;
    std::vector<Sample> errors;
    for (const LevelErrors& level : entry.levels) {
      const auto [mean, error] = order.error(level);
      errors.push_back({x == "step" ? level.step : static_cast<double>(level.steps), error,
                        errors_shown * mean.standard_error * root * error / std::abs(mean.value)});
    }
    const StrongFit fit = order.fit(entry);
    const std::string label = fmt::format(
        "{}: {}{}", curves[colour].label,
        std::isnan(fit.order.value) ? "no order" : "order " + result::with_error(fit.order),
        fit.verdict == "sound" ? "" : " (" + fit.verdict + ")");
    panel.traces.push_back(
        {"", colour, Style::Line, fitted_line(errors, entry.levels, fit.order.value)});
    panel.traces.push_back({label, colour, Style::Marks, errors});
  }
  return panel;
}

// f is linear: it starts at the plain slope, and meets the diagonal at the corrected one, which a
// weak error lacks.
Panel fixed_point_panel(const result::Result& result, const OrderQuantities& orders,
                        const std::vector<Curve>& curves) {
  Panel panel{"", {"a"}, {"f(a)"}};
  std::vector<StrongFit> fits;
  double reach = 0;
  for (const Curve& curve : curves) {
    fits.push_back(orders[curve.quantity].fit(result.at<ConvergeEntry>(curve.point)));
    reach = std::fmax(reach, 1.5 * fits.back().log_corrected.value);
  }
  if (!(reach > 0)) return panel;
  panel.traces.push_back({"", plotting::black, Style::Dashed, {{0, 0}, {reach, reach}}});
  for (std::size_t colour = 0; colour < curves.size(); ++colour) {
    const double slope = fits[colour].slope.value;
    const auto [fixed, error] = fits[colour].log_corrected;
    if (std::isnan(fixed)) continue;
    panel.traces.push_back(
        {"", colour, Style::Line, {{0, slope}, {reach, std::lerp(slope, fixed, reach / fixed)}}});
    panel.traces.push_back(
        {curves[colour].label + ": f(a) = a at " + result::with_error(fixed, error),
         colour,
         Style::Marks,
         {{fixed, fixed, errors_shown * error}}});
  }
  return panel;
}

// `x` is "step" or "steps" for the errors alone, "a" for f(a) alone, or empty for both.
Figure order_figure(const result::Result& result, const Points& points,
                    const OrderQuantities& orders, const std::string& x) {
  Figure figure{"Errors against the step, with their fitted lines", plotting::errors_note};
  const std::vector<Curve> curves = curves_of(points, names_of(orders), figure);
  if (x != "a" && !curves.empty()) {
    figure.panels.push_back(errors_panel(result, orders, curves, x.empty() ? "step" : x));
  }
  if (Panel fixed = fixed_point_panel(result, orders, curves);
      (x.empty() || x == "a") && !fixed.traces.empty()) {
    figure.caption = (x == "a" ? "" : figure.caption + ". ") +
                     "Bernardin's f(a) is the slope of the mean p-th power of the error over "
                     "|ln step|^a, and its fixed point is the log-corrected slope";
    figure.panels.push_back(std::move(fixed));
  }
  return figure;
}

}  // namespace

Figures converge_figures(const result::Result& result, const PlotAxes& axes) {
  const Points points(result);
  const OrderQuantities all = order_quantities(result);
  const std::string y = with_weak_prefixes(axes.y, names_of(all));
  if (auto figure = along_keys(points, plain(all), {axes.x, y}, {"step", "steps", "a"})) {
    return {std::move(*figure)};
  }
  // With a curve for each sweep point, one kind of error is enough. Between the nodes all schemes
  // look alike.
  const std::string usual = points.find("scheme") != nullptr ? "nodes" : "sup";
  const OrderQuantities chosen = choose_quantities(all, y.empty() && points.size() > 1 ? usual : y);
  Figures figures{or_refuse(order_figure(result, points, chosen, axes.x),
                            {.key = "a", .option = "x"},
                            "f(a) needs a strong error with an order, and steps below 1.")};
  if (!axes.x.empty() || !y.empty()) return figures;
  Figure weak =
      order_figure(result, points, {all.begin() + strong_errors.size(), all.end()}, "step");
  std::vector<Panel>& panels = figures[0].panels;
  panels.insert(panels.begin() + 1, weak.panels.begin(), weak.panels.end());
  for (const plotting::Omission& omission : weak.omissions) figures[0].omit(omission);
  if (points.size() > 1) figures.push_back(sweep_figure(points, plain(choose_quantities(all, ""))));
  return figures;
}

}  // namespace stiction::commands
