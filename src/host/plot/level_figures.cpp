#include "host/plot/level_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/plot/result_file.hpp"
#include "host/result/text_table.hpp"

namespace stiction::plotting {
namespace {

// One quantity at one sweep point.
struct Curve {
  const Json* entry;
  const Quantity* quantity;
  std::string label;
};

std::vector<Curve> curves_of(const Points& points, const std::vector<Quantity>& quantities,
                             Figure& figure) {
  std::vector<Curve> curves;
  for (const std::size_t i :
       figure.pick(points.size() * quantities.size(), most_curves, "curves")) {
    const std::size_t point = i / quantities.size();
    const Quantity& quantity = quantities[i % quantities.size()];
    const std::string place = points.label(point);
    curves.push_back({&points.at(point), &quantity,
                      place.empty()            ? quantity.name
                      : quantities.size() == 1 ? place
                                               : quantity.name + ", " + place});
  }
  return curves;
}

std::string estimate_text(const Json& estimate, const char* key) {
  return result::with_error(number(estimate.at(key)), number(estimate.at("stderr")));
}

bool is_weak(const Quantity& order) { return order.name.starts_with("weak."); }

const Json& fit_of(const Curve& curve) {
  return curve.entry->at(curve.quantity->value.parent_pointer().parent_pointer());
}

// The least-squares line passes through the centre of the logarithms.
std::vector<Sample> fitted_line(const std::vector<Sample>& errors, const std::vector<double>& steps,
                                double order) {
  double offset = 0;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    offset +=
        (std::log(errors[i].y) - order * std::log(steps[i])) / static_cast<double>(steps.size());
  }
  std::vector<Sample> line;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    line.push_back({errors[i].x, std::exp(offset + order * std::log(steps[i]))});
  }
  return line;
}

void add_errors(const Curve& curve, std::size_t colour, const std::string& x, double power,
                Panel& panel) {
  const std::string& name = curve.quantity->name;
  const Pointer where =
      is_weak(*curve.quantity) ? Pointer("/weak") / name.substr(5) : Pointer() / name;
  const double root = is_weak(*curve.quantity) ? 1 : 1 / power;
  std::vector<Sample> errors;
  std::vector<double> steps;
  for (const Json& level : curve.entry->at("levels")) {
    const double mean = std::abs(real(level.at(where / "mean")));
    const double error = std::pow(mean, root);
    errors.push_back({real(level.at(x)), error,
                      errors_shown * real(level.at(where / "stderr")) * root * error / mean});
    steps.push_back(real(level.at("step")));
  }
  const Json& fit = fit_of(curve);
  const double order = real(fit.at("order").at("value"));
  const auto verdict = fit.at("verdict").get<std::string>();
  panel.traces.push_back({"", colour, Style::Line, fitted_line(errors, steps, order)});
  panel.traces.push_back(
      {fmt::format(
           "{}: {}{}", curve.label,
           std::isnan(order) ? "no order" : "order " + estimate_text(fit.at("order"), "value"),
           verdict == "sound" ? "" : " (" + verdict + ")"),
       colour, Style::Marks, errors});
}

// f is linear: it starts at the plain slope, and meets the diagonal at the corrected one.
Panel fixed_point_panel(const std::vector<Curve>& curves) {
  Panel panel{"", {"a"}, {"f(a)"}};
  double reach = 0;
  for (const Curve& curve : curves) {
    if (is_weak(*curve.quantity)) continue;
    reach = std::fmax(reach, 1.5 * real(fit_of(curve).at("log_corrected").at("value")));
  }
  if (!(reach > 0)) return panel;
  panel.traces.push_back({"", black, Style::Dashed, {{0, 0}, {reach, reach}}});
  for (std::size_t colour = 0; colour < curves.size(); ++colour) {
    if (is_weak(*curves[colour].quantity)) continue;
    const Json& corrected = fit_of(curves[colour]).at("log_corrected");
    const double slope = real(fit_of(curves[colour]).at("slope").at("value"));
    const double fixed = real(corrected.at("value"));
    if (std::isnan(fixed)) continue;
    panel.traces.push_back(
        {"", colour, Style::Line, {{0, slope}, {reach, std::lerp(slope, fixed, reach / fixed)}}});
    panel.traces.push_back(
        {curves[colour].label + ": f(a) = a at " + estimate_text(corrected, "value"),
         colour,
         Style::Marks,
         {{fixed, fixed, errors_shown * real(corrected.at("stderr"))}}});
  }
  return panel;
}

std::string error_label(const std::vector<Quantity>& orders, double power) {
  const auto weak = static_cast<std::size_t>(std::count_if(orders.begin(), orders.end(), is_weak));
  if (weak > 0) return weak == orders.size() ? "|weak error|" : "error";
  const std::string norm = power == 2   ? "root-mean-square error"
                           : power == 1 ? "mean error"
                                        : fmt::format("error in the p-norm, p = {:g}", power);
  return orders.size() == 1 ? norm + ", " + orders[0].name : norm;
}

}  // namespace

Figure order_figure(const Points& points, const std::vector<Quantity>& orders, const std::string& x,
                    double power) {
  Figure figure{"Errors against the step, with their fitted lines", errors_note};
  const std::vector<Curve> curves = curves_of(points, orders, figure);
  if (x != "a" && !curves.empty()) {
    const std::string across = x.empty() ? "step" : x;
    Panel errors{"", {across, true}, {error_label(orders, power), true}};
    for (std::size_t i = 0; i < curves.size(); ++i) add_errors(curves[i], i, across, power, errors);
    figure.panels.push_back(std::move(errors));
  }
  if (Panel fixed = fixed_point_panel(curves); (x.empty() || x == "a") && !fixed.traces.empty()) {
    figure.caption = (x == "a" ? "" : figure.caption + ". ") +
                     "Bernardin's f(a) is the slope of the mean p-th power of the error over "
                     "|ln step|^a, and its fixed point is the log-corrected slope";
    figure.panels.push_back(std::move(fixed));
  }
  return figure;
}

Figure multilevel_figure(const Points& points, const std::vector<Quantity>& quantities) {
  Figure figure{"The levels: the first is the plain value, and the others are corrections",
                errors_note};
  std::vector<Quantity> means;
  for (const Quantity& quantity : quantities) {
    if (quantity.value.back() == "mean") means.push_back(quantity);
  }
  Panel sizes{"", {"steps", true}, {"|mean| of the level", true}};
  Panel variances{"", {"steps", true}, {"variance of the level", true}};
  Panel paths{"", {"steps", true}, {"paths", true}};
  for (const Curve& curve : curves_of(points, means, figure)) {
    Trace size{curve.label, sizes.traces.size(), Style::MarkedLine};
    Trace variance = size;
    Trace count = size;
    for (const Json& level : curve.entry->at("levels")) {
      const double steps = real(level.at("steps"));
      const Sample mean = curve.quantity->sample(steps, level);
      size.samples.push_back({steps, std::abs(mean.y), mean.margin});
      variance.samples.push_back(
          {steps, real_at(level, curve.quantity->value.parent_pointer() / "variance")});
      count.samples.push_back({steps, real(level.at("paths"))});
      // The plain value is not on the corrections' line.
      if (count.samples.size() > 1) continue;
      for (Trace* trace : {&size, &variance}) trace->samples.push_back({missing, missing});
    }
    sizes.traces.push_back(std::move(size));
    variances.traces.push_back(std::move(variance));
    paths.traces.push_back(std::move(count));
  }
  if (!means.empty()) figure.panels = {sizes, variances, paths};
  return figure;
}

}  // namespace stiction::plotting
