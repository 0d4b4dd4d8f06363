#include "host/plot/result_figures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/plot/ensemble_figures.hpp"
#include "host/plot/level_figures.hpp"
#include "host/plot/record_figures.hpp"
#include "host/plot/result_file.hpp"
#include "host/plot/sweep_figures.hpp"
#include "host/records/lines.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::plotting {
namespace {

using Figures = std::vector<Figure>;
using Quantities = std::vector<Quantity>;

// Throws unless --x is empty, a swept key or one of `others`.
void require_x(const Points& points, const std::string& x, std::vector<std::string> others) {
  for (const Key& key : points.keys()) others.insert(others.begin(), key.name);
  if (!x.empty()) choose_one("--x", x, others, "an axis of this result");
}

// Where --x or --y is a swept key.
std::optional<Figure> along_keys(const Points& points, const Quantities& all,
                                 const PlotAxes& axes) {
  const Key* x = points.find(axes.x);
  const Key* y = points.find(axes.y);
  // An observable may share its name with a parameter.
  const bool y_is_figure = std::any_of(
      all.begin(), all.end(), [&](const Quantity& quantity) { return quantity.name == axes.y; });
  if (x != nullptr && y != nullptr && !y_is_figure) {
    return heat_maps(points, *x, *y, choose_quantities(all, ""));
  }
  if (x != nullptr) return sweep_curves(points, *x, choose_quantities(all, axes.y));
  if (y != nullptr && !y_is_figure) {
    throw InputError(fmt::format(
        "--y: {} is a swept key, which goes up only in a heat map. Give another swept key as --x, "
        "or give this one as --x for a curve.",
        quote(axes.y)));
  }
  return std::nullopt;
}

Figure or_refuse(Figure figure, const std::string& why) {
  if (figure.panels.empty()) throw InputError(why);
  return figure;
}

// An observable's name stands for its weak error, unless a strong error has that name.
std::string with_weak_prefixes(const std::string& names, const Quantities& all) {
  const auto is_known = [&](const std::string& name) {
    return std::any_of(all.begin(), all.end(),
                       [&](const Quantity& order) { return order.name == name; });
  };
  if (is_known(names)) return names;
  if (is_known("weak." + names)) return "weak." + names;
  const std::size_t comma = names.find(',');
  if (comma == std::string::npos) return names;
  return with_weak_prefixes(names.substr(0, comma), all) + ',' +
         with_weak_prefixes(std::string(records::trimmed(names.substr(comma + 1))), all);
}

Figures converge_figures(const Json& result, const Points& points, PlotAxes axes) {
  const Quantities all = quantities_of(points.at(0));
  const auto only = [&](const auto& test) {
    Quantities some;
    std::copy_if(all.begin(), all.end(), std::back_inserter(some), test);
    return some;
  };
  axes.y = with_weak_prefixes(axes.y, all);
  require_x(points, axes.x, {"step", "steps", "a"});
  if (auto figure = along_keys(points, all, axes)) return {std::move(*figure)};
  const double power = real(result.at("study").at("converge").at("p"));
  // With a curve for each sweep point, one kind of error is enough. Between the nodes all schemes
  // look alike.
  const std::string usual = points.find("scheme") != nullptr ? "nodes" : "sup";
  const Quantities chosen =
      choose_quantities(all, axes.y.empty() && points.size() > 1 ? usual : axes.y);
  Figures figures{or_refuse(order_figure(points, chosen, axes.x, power),
                            "--x a: f(a) needs a strong error with an order, and steps below 1.")};
  if (!axes.x.empty() || !axes.y.empty()) return figures;
  const Quantities weak = only([](const Quantity& order) { return !order.is_default; });
  figures.push_back(order_figure(points, weak, "", power));
  figures.back().caption = "Weak errors";
  if (points.size() > 1) figures.push_back(sweep_figure(points, choose_quantities(all, "")));
  return figures;
}

Figures estimate_figures(const Points& points, const PlotAxes& axes) {
  const Quantities all = quantities_of(points.at(0));
  require_x(points, axes.x, {"steps"});
  if (auto figure = along_keys(points, all, axes)) return {std::move(*figure)};
  const Quantities chosen = choose_quantities(all, axes.y);
  if (points.size() == 1 || !axes.x.empty()) return {multilevel_figure(points, chosen)};
  return {sweep_figure(points, chosen), multilevel_figure(points, chosen)};
}

// Where --x is time or an observable.
Figure across_ensemble(const Points& points, const Quantities& all, const PlotAxes& axes) {
  if (axes.x == "t") {
    return or_refuse(series_figure(points, choose_quantities(all, axes.y)),
                     "--x t: the result has no series of that. Only means and variances have one, "
                     "and only if time.outputs is 1 or more.");
  }
  const Quantity x = choose_quantities(all, axes.x).at(0);
  if (axes.y.empty() || axes.y == "density") {
    return or_refuse(
        histogram_figure(points, {x}),
        fmt::format(R"(--x: {} has no histogram. Add "histogram": {{"range": [a, b], "bins": n}} )"
                    "to the observable, or name another as --y.",
                    quote(axes.x)));
  }
  if (points.size() == 1) {
    throw InputError(
        "--x and --y: one observable against another needs a sweep. For a phase portrait or a "
        "loop, run with --save-paths 1 paths.csv, and plot that file.");
  }
  return one_against_another(points, x, choose_quantities(all, axes.y));
}

// A scan of temperatures is told by its sweep, and a comparison of schemes by its course in time.
bool has_one_target(const Points& points) {
  const Pointer target("/temperature/target");
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (real_at(points.at(point), target) != real_at(points.at(0), target)) return false;
  }
  return true;
}

Figures ensemble_figures(const Points& points, const PlotAxes& axes) {
  const Quantities all = quantities_of(points.at(0));
  const bool is_thermal = points.at(0).contains("temperature");
  std::vector<std::string> names{"t"};
  if (is_thermal) names.emplace_back("coordinate");
  for (const Quantity& quantity : all) names.push_back(quantity.name);
  require_x(points, axes.x, names);
  if (auto figure = along_keys(points, all, axes)) return {std::move(*figure)};
  if (is_thermal && axes.x == "coordinate") {
    choose("--y", axes.y, {"kinetic"}, "known for each coordinate");
    return {
        or_refuse(profile_figure(points), "--x coordinate: the model has only one. Try --x t.")};
  }
  if (!axes.x.empty()) return {across_ensemble(points, all, axes)};

  const Quantities chosen = choose_quantities(all, axes.y);
  Figures figures{histogram_figure(points, chosen), series_figure(points, chosen)};
  if (is_thermal) std::swap(figures[0], figures[1]);
  if (is_thermal && axes.y.empty()) figures.push_back(profile_figure(points));
  std::erase_if(figures, [](const Figure& figure) { return figure.panels.empty(); });
  if (points.size() == 1 && !figures.empty()) return figures;
  const bool leads =
      points.size() > most_curves ||
      (is_thermal ? !has_one_target(points) : histogram_figure(points, chosen).panels.empty());
  figures.insert(leads ? figures.begin() : figures.end(), sweep_figure(points, chosen));
  return figures;
}

Figures by_command(const Json& result, const PlotAxes& axes) {
  const Points points(result);
  const Json& command = result.at("command");
  if (command == "run" || command == "temperature") return ensemble_figures(points, axes);
  if (command == "converge") return converge_figures(result, points, axes);
  if (command == "estimate") return estimate_figures(points, axes);
  if (command == "spectrum") return {spectrum_figure(points, axes)};
  if (command == "identify") return {loop_figure(points.at(0), axes)};
  throw InputError(
      fmt::format("this version has no figure for a result of {}. Use a newer stiction.",
                  quote(spelled_out(command))));
}

}  // namespace

std::vector<Figure> result_figures(const Json& result, const PlotAxes& axes) {
  Figures figures = by_command(result, axes);
  std::erase_if(figures, [](const Figure& figure) { return figure.panels.empty(); });
  if (figures.empty()) {
    throw InputError("there is nothing of that to draw. Name an observable as --y.");
  }
  return figures;
}

}  // namespace stiction::plotting
