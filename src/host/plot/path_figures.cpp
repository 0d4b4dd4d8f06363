#include "host/plot/path_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace stiction::plotting {
namespace {

using Pair = std::pair<std::size_t, std::size_t>;  // the columns across and up

// The paths of one sweep point share a colour, unless there is only one point.
Figure draw_pairs(const PathTable& table, const std::string& caption,
                  const std::vector<Pair>& pairs) {
  Figure figure{caption};
  std::map<std::size_t, std::vector<PathTable::Path>> by_point;
  for (const PathTable::Path& path : table.paths) by_point[path.point].push_back(path);
  std::vector<std::vector<PathTable::Path>> points;
  for (auto& [point, paths] : by_point) points.push_back(std::move(paths));
  const std::vector<std::size_t> drawn = figure.pick(points.size(), most_curves, "sweep points");
  const std::size_t most_paths = most_curves / drawn.size();
  for (const auto& [x, y] : figure.fit(pairs)) {
    Panel panel{"", {table.columns[x]}, {table.columns[y]}};
    for (std::size_t rank = 0; rank < drawn.size(); ++rank) {
      const std::vector<PathTable::Path>& paths = points[drawn[rank]];
      for (const std::size_t i : figure.pick(paths.size(), most_paths, "paths of a point")) {
        Trace trace{points.size() > 1 && i == 0 ? fmt::format("point {}", paths[i].point) : "",
                    points.size() > 1 ? rank : panel.traces.size()};
        for (std::size_t row = paths[i].first_row; trace.samples.size() < paths[i].rows; ++row) {
          trace.samples.push_back({table.at(row, x), table.at(row, y)});
        }
        if (paths[i].rows == 1) trace.style = Style::Marks;
        thin(trace, figure);
        panel.traces.push_back(std::move(trace));
      }
    }
    figure.panels.push_back(std::move(panel));
  }
  return figure;
}

// Each position with its velocity, and x with its force.
std::vector<Pair> portraits(const PathTable& table) {
  const std::vector<std::string>& names = table.columns;
  std::vector<Pair> pairs;
  for (std::size_t x = table.time + 1; x < names.size(); ++x) {
    for (std::size_t y = table.time + 1; y < names.size(); ++y) {
      if (names[y] == names[x] + "_dot" ||
          (names[x].starts_with('x') && names[y] == 'v' + names[x].substr(1)) ||
          (names[x] == "x" && (names[y] == "restoring" || names[y] == "force"))) {
        pairs.emplace_back(x, y);
      }
    }
  }
  if (pairs.empty() && names.size() > table.time + 2) {
    pairs.emplace_back(table.time + 1, table.time + 2);
  }
  return pairs;
}

}  // namespace

std::vector<Figure> path_figures(const PathTable& table, const PlotAxes& axes) {
  // A column goes by its name, or by its number from 1.
  const std::size_t width = table.columns.size();
  std::vector<std::string> names = table.columns;
  for (std::size_t column = 1; column <= width; ++column) names.push_back(std::to_string(column));
  const std::string what =
      table.time == 0 ? "a column; those of an .npy have numbers, and those of a .csv names"
                      : "a column";
  const std::size_t x = axes.x.empty() ? table.time : choose_one("x", axes.x, names, what) % width;
  std::vector<Pair> pairs;
  for (const std::size_t y : choose("y", axes.y, names, what)) pairs.emplace_back(x, y % width);
  for (std::size_t y = table.time + 1; axes.y.empty() && y < width; ++y) {
    if (y != x || width == table.time + 2) pairs.emplace_back(x, y);
  }
  std::vector<Figure> figures{draw_pairs(table, "Sample paths", pairs)};
  if (pairs = portraits(table); axes.x.empty() && axes.y.empty() && !pairs.empty()) {
    figures.push_back(draw_pairs(table, "Phase portraits and loops", pairs));
  }
  return figures;
}

}  // namespace stiction::plotting
