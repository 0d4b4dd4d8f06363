#include "host/plot/script.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/result/json.hpp"
#include "host/support/text.hpp"

namespace stiction::plotting {
namespace {

// Shapes differ too, for print in grey.
constexpr std::array<int, most_curves + 1> marks{7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 7};
constexpr std::size_t most_category_ticks = 16;

std::string category_ticks(const std::vector<std::string>& names) {
  std::vector<std::string> ticks;
  for (std::size_t i = 0; i < names.size(); i += 1 + (names.size() - 1) / most_category_ticks) {
    // A tick's label is also a format.
    ticks.push_back(fmt::format("{} {}", shown(replaced(printable(names[i], 24), "%", "%%")), i));
  }
  return fmt::format("({}) noenhanced", fmt::join(ticks, ", "));
}

// gnuplot labels only powers of ten, and a short axis may hold none.
std::string log_ticks(const Scale& scale) {
  const double decades = std::log10(scale.high) - std::log10(scale.low);
  if (decades > 8) return fmt::format("1e{:.0f} format '10^{{%L}}'", std::ceil(decades / 8));
  std::vector<std::string> ticks;
  for (auto power = static_cast<int>(std::floor(std::log10(scale.low)));
       power <= std::log10(scale.high); ++power) {
    for (int digit = 1; digit < 10; ++digit) {
      const double value = digit * std::pow(10.0, power);
      const bool is_named = digit == 1 || (decades < 2.2 && (digit == 2 || digit == 5)) ||
                            (decades < 0.8 && digit != 7 && digit != 9);
      const bool is_plain = scale.low > 4e-4 && scale.high < 2e4;
      const std::string name = !is_named    ? ""
                               : is_plain   ? fmt::format("{:g}", value)
                               : digit == 1 ? fmt::format("10^{{{}}}", power)
                                            : fmt::format("{}×10^{{{}}}", digit, power);
      ticks.push_back(fmt::format("'{}' {} {}", name, value, is_named ? 0 : 1));
    }
  }
  return fmt::format("({})", fmt::join(ticks, ", "));
}

// About five ticks, at 1, 2 or 5 times a power of ten.
std::string even_ticks(const Scale& scale) {
  const double rough = (scale.high - scale.low) / (scale.is_narrow() ? 4 : 7);
  const double power = std::pow(10.0, std::floor(std::log10(rough)));
  const double digit = rough / power;
  const double step = power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
  return fmt::format("{:e} format '%.12h'", step);
}

std::string axis_script(std::string_view name, const Axis& axis, const Scale& scale) {
  const bool is_log = scale.is_log && scale.high > 2 * scale.low;
  const std::string ticks = !axis.categories.empty() ? category_ticks(axis.categories)
                            : is_log                 ? log_ticks(scale)
                                                     : even_ticks(scale);
  return fmt::format("{1}set logscale {0}\nset {0}range [{2:.17e}:{3:.17e}]\nset {0}tics {4}\n",
                     name, is_log ? "" : "un", scale.low, scale.high, ticks);
}

// Rows of x, y and the ends of the margin. Nothing, if no sample can be shown.
std::string rows_of(const Trace& trace, const Scales& scales) {
  std::string rows;
  for (const Sample& sample : trace.samples) {
    if (scales.can_show(sample)) {
      const double margin = std::isfinite(sample.margin) ? sample.margin : 0;
      const double middle = sample.y + sample.lean;
      rows +=
          fmt::format("{} {} {} {}\n", sample.x, sample.y, std::max(middle - margin, scales.y.low),
                      std::min(middle + margin, scales.y.high));
    } else if (!rows.empty() && !rows.ends_with("\n\n")) {
      rows += '\n';
    }
  }
  return rows;
}

// One plot command: data that come before it, shading behind, lines and marks in front.
struct Plot {
  std::string& data;
  std::span<const std::string> legend;  // the places still free
  std::vector<std::string> behind = {};
  std::vector<std::string> in_front = {};

  std::string add_data(const std::string& rows) {
    std::string name = fmt::format("$data{}", data.size());
    data += fmt::format("{} << END\n{}END\n", name, rows);
    return name;
  }

  std::string add_title(const std::string& label) {
    if (label.empty() || legend.empty()) return "notitle";
    std::string title = fmt::format("title {} at {}", shown(label), legend.front());
    legend = legend.subspan(1);
    return title;
  }
};

void add_trace(const Trace& trace, const Scales& scales, Plot& plot) {
  const std::string rows = rows_of(trace, scales);
  const std::string colour = fmt::format("linecolor rgb '{}'", colours.at(trace.colour));
  const std::string title = plot.add_title(trace.label);
  // The legend keeps its entry, so that what is absent is seen to be.
  const std::string source = plot.add_data(rows.empty() ? "NaN NaN NaN NaN\n" : rows);
  const auto shade = [&](const char* form, double opacity, const std::string& named) {
    plot.behind.push_back(fmt::format("{} using {} fillstyle transparent solid {} noborder {} {}",
                                      source, form, opacity, colour, named));
  };
  const auto draw = [&](const std::string& form, const std::string& named) {
    plot.in_front.push_back(fmt::format("{} using {} {} {}", source, form, colour, named));
  };
  const std::string mark = fmt::format("pointtype {} pointsize 0.7", marks.at(trace.colour));
  const std::string line =
      fmt::format("1:2 with lines linewidth {}", trace.samples.size() > 400 ? 1.0 : 1.6);
  const bool has_margin = std::any_of(trace.samples.begin(), trace.samples.end(),
                                      [](const Sample& sample) { return sample.margin > 0; });
  switch (trace.style) {
    case Style::Spread: return shade("1:3:4 with filledcurves", 0.14, title);
    case Style::Area: shade("1:2 with filledcurves y=0", 0.15, "notitle"); return draw(line, title);
    case Style::Band:
      if (has_margin) shade("1:3:4 with filledcurves", 0.3, "notitle");
      return draw(line, title);
    case Style::Line: return draw(line, title);
    case Style::Broad: return draw("1:2 with lines linewidth 3", title);
    case Style::Dashed: return draw("1:2 with lines linewidth 1.2 dashtype (6, 5)", title);
    default:
      if (has_margin) draw("1:2:3:4 with yerrorbars pointtype -1 linewidth 1.2", "notitle");
      draw(trace.style == Style::Marks ? "1:2 with points " + mark
                                       : "1:2 with linespoints linewidth 1.4 " + mark,
           title);
  }
}

void add_map(const HeatMap& map, const Scales& scales, Plot& plot) {
  const std::vector<double> across = cell_edges(map.x, scales.x.is_log);
  const std::vector<double> up = cell_edges(map.y, scales.y.is_log);
  std::string rows;
  for (std::size_t cell = 0; cell < map.values.size(); ++cell) {
    const std::size_t i = cell % map.x.size();
    const std::size_t j = cell / map.x.size();
    if (!scales.colour.can_show(map.values[cell])) continue;
    rows += fmt::format("{} {} {} {} {} {} {}\n", map.x[i], map.y[j], across[i], across[i + 1],
                        up[j], up[j + 1], map.values[cell]);
  }
  if (rows.empty()) return;
  // A border of the cell's own colour hides the seams that smoothing leaves.
  plot.behind.push_back(plot.add_data(rows) +
                        " using 1:2:3:4:5:6:7 with boxxyerror fillstyle solid 1 border linewidth 1"
                        " linecolor palette notitle");
}

}  // namespace

// With every byte in octal, gnuplot sees no quote, backtick or macro, and no digit can lengthen the
// escape before it.
std::string literal(std::string_view bytes) {
  std::string text = "\"";
  for (const char byte : bytes) text += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  return text + '"';
}

// gnuplot copies "&#x" into an SVG as markup, so a word joiner, which has no width, splits it.
std::string shown(std::string_view text, std::size_t limit) {
  const result::Json valid = result::Json::parse(result::to_text(printable(text, limit)));
  return literal(replaced(valid.get<std::string>(), "&#x", "&\u2060#x"));
}

bool slants_categories(const Panel& panel) {
  const std::vector<std::string>& names = panel.x.categories;
  return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
    return (character_count(name) + 1) * std::min(names.size(), most_category_ticks) > 48;
  });
}

std::string panel_script(const Panel& panel, const Scales& scales,
                         std::span<const std::string> legend, std::string& data) {
  Plot plot{data, legend};
  std::string settings =
      fmt::format("set title {} noenhanced offset 0, -0.6\n", shown(panel.title, 50)) +
      axis_script("x", panel.x, scales.x) + axis_script("y", panel.y, scales.y);
  if (slants_categories(panel)) settings += "set xtics rotate by 35 right\n";
  for (const Trace& trace : panel.traces) add_trace(trace, scales, plot);
  if (panel.map) {
    add_map(*panel.map, scales, plot);
    settings += axis_script("cb", {}, scales.colour) + "unset grid\n";
  }
  std::vector<std::string> parts = plot.behind;
  parts.insert(parts.end(), plot.in_front.begin(), plot.in_front.end());
  parts.emplace_back("NaN notitle");
  return fmt::format("{}plot {}\n", settings, fmt::join(parts, ", \\\n  "));
}

}  // namespace stiction::plotting
