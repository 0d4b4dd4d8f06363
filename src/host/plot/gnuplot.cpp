#include "host/plot/gnuplot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "host/plot/script.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/process.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::plotting {
namespace {

// Lengths are in pixels of the SVG.
constexpr double per_inch = 96;
constexpr double line_height = 19;
constexpr double character_width = 7;
constexpr double legend_sample_width = 48;

constexpr const char* common_settings = R"(reset
set border 3 front linewidth 1
set tics front out nomirror scale 0.7, 0.35
set grid back xtics ytics linetype 1 linewidth 0.6 linecolor rgb '#E4E4E4'
set errorbars 0.7
set key Left reverse samplen 2 noenhanced
set clip two
set pointintervalbox 0.01
set palette defined (0 '#440154', 1 '#3B528B', 2 '#21918C', 3 '#5EC962', 4 '#FDE725')
)";

std::vector<std::string> legend_of(const Panel& panel) {
  std::vector<std::string> labels;
  for (const Trace& trace : panel.traces) {
    if (!trace.label.empty()) labels.push_back(printable(trace.label));
  }
  return labels;
}

// Of the widest entry, with its sample.
double entry_width(const Panel& panel) {
  double widest = 0;
  for (const std::string& label : legend_of(panel)) {
    const auto capitals = std::ranges::count_if(label, [](char c) { return c >= 'A' && c <= 'Z'; });
    widest = std::max(widest, character_width * (static_cast<double>(character_count(label)) +
                                                 0.6 * static_cast<double>(capitals)));
  }
  return legend_sample_width + widest;
}

std::size_t legend_rows(const Panel& panel, double width) {
  const auto columns =
      std::max<std::size_t>(1, static_cast<std::size_t>(width / entry_width(panel)));
  return (legend_of(panel).size() + columns - 1) / columns;
}

// Panels of one size in a grid. Legends go beneath, where they can hide no data.
struct Layout {
  Layout(const Figure& figure, const std::vector<Scales>& scales) {
    const std::vector<Panel>& panels = figure.panels;
    columns = panels.size() == 4 ? 2 : std::min<std::size_t>(panels.size(), 3);
    plot_width = columns == 1 ? 430 : 330;
    plot_height = columns == 1 ? 290 : 240;
    shares_legend = std::all_of(panels.begin(), panels.end(), [&](const Panel& panel) {
      return legend_of(panel) == legend_of(panels[0]);
    });
    for (std::size_t i = 0; i < panels.size(); ++i) {
      if (scales[i].y.is_narrow()) left = 140;
      if (panels[i].map) right = columns == 1 ? 126 : 156;
      if (!panels[i].title.empty()) top = 36;
      if (slants_categories(panels[i])) bottom = 160;
    }
    if (!figure.size.empty())
      plot_width = per_inch * figure.size[0] / static_cast<double>(columns) - left - right;
    cell_width = left + plot_width + right;
    width = cell_width * static_cast<double>(columns);
    std::size_t lines = 0;
    for (const Panel& panel : panels) lines = std::max(lines, legend_rows(panel, legend_width()));
    const double legend = line_height * static_cast<double>(lines) + (lines > 0 ? 8 : 0);
    const double around = top + bottom + (shares_legend ? 0 : legend);
    const double foot = (shares_legend ? legend : 0) + (figure.note.empty() ? 0 : line_height);
    const std::size_t rows = (panels.size() + columns - 1) / columns;
    if (!figure.size.empty())
      plot_height = (per_inch * figure.size[1] - foot) / static_cast<double>(rows) - around;
    if (std::min(plot_width, plot_height) < per_inch / 2)
      throw InputError({.option = "size"},
                       "the labels and the legend leave no room for the data. Give a larger one.");
    cell_height = around + plot_height;
    height = cell_height * static_cast<double>(rows) + foot;
  }

  [[nodiscard]] double legend_width() const { return (shares_legend ? width : cell_width) - 30; }

  // From the top left corner.
  [[nodiscard]] std::string at(double x, double y) const {
    return fmt::format("screen {:f}, {:f}", x / width, 1 - y / height);
  }

  std::size_t columns = 1;
  bool shares_legend = false;
  double left = 88;
  double right = 26;
  double top = 16;
  double bottom = 62;
  double plot_width = 0;
  double plot_height = 0;
  double cell_width = 0;
  double cell_height = 0;
  double width = 0;
  double height = 0;
};

// gnuplot's own spacing of lines depends on the format, so labels and legends are placed here.
std::string placement(const Figure& figure, std::size_t index, const Layout& layout) {
  const std::size_t row = index / layout.columns;
  const double left = layout.cell_width * static_cast<double>(index % layout.columns) + layout.left;
  const double right = left + layout.plot_width;
  const double top = layout.cell_height * static_cast<double>(row) + layout.top;
  const double bottom = top + layout.plot_height;
  std::string script = fmt::format(
      "set lmargin at screen {:f}\nset rmargin at screen {:f}\n"
      "set tmargin at screen {:f}\nset bmargin at screen {:f}\n",
      left / layout.width, right / layout.width, 1 - top / layout.height,
      1 - bottom / layout.height);

  const Panel& panel = figure.panels[index];
  const auto label = [&](const std::string& text, double x, double y, int angle) {
    script += fmt::format("set label {} at {} center rotate by {} noenhanced\n", shown(text, 40),
                          layout.at(x, y), angle);
  };
  label(panel.x.label, (left + right) / 2, bottom + layout.bottom - 14, 0);
  label(panel.y.label, left - layout.left + 18, (top + bottom) / 2, 90);
  if (panel.map) label(panel.map->label, right + 110, (top + bottom) / 2, 90);

  if (index + 1 == figure.panels.size() && !figure.note.empty()) {
    script += fmt::format("set label {} at {} right noenhanced textcolor rgb '#666666'\n",
                          shown(figure.note, 80),
                          layout.at(layout.width - 26, layout.height - line_height * 0.6));
  }
  return script;
}

// Where the text of each entry begins. Nothing, if another panel has the legend.
std::vector<std::string> legend_places(const Figure& figure, std::size_t index,
                                       const Layout& layout) {
  const Panel& panel = figure.panels[index];
  const std::size_t entries = legend_of(panel).size();
  if (entries == 0 || (layout.shares_legend && index + 1 < figure.panels.size())) return {};
  const std::size_t rows = legend_rows(panel, layout.legend_width());
  const std::size_t columns = (entries + rows - 1) / rows;
  const std::size_t panel_row = index / layout.columns;
  const double width = entry_width(panel);
  const double centre =
      layout.shares_legend
          ? layout.width / 2
          : layout.cell_width * (static_cast<double>(index % layout.columns) + 0.5);
  const double left =
      centre - std::min(width * static_cast<double>(columns), layout.legend_width()) / 2;
  const double top = layout.cell_height * static_cast<double>(panel_row) + layout.top +
                     layout.plot_height + layout.bottom;
  std::vector<std::string> places;
  for (std::size_t i = 0; i < entries; ++i) {
    const std::size_t column = i / rows;
    places.push_back(layout.at(left + legend_sample_width + width * static_cast<double>(column),
                               top + line_height * (static_cast<double>(i % rows) + 0.5)));
  }
  return places;
}

// The scales make all three look alike. A PNG has 288 dots to the inch.
std::string terminal(Format format, const Layout& layout) {
  switch (format) {
    case Format::Svg:
      return fmt::format("svg size {:.0f}, {:.0f} font 'Helvetica,13' rounded", layout.width,
                         layout.height);
    case Format::Png:
      return fmt::format(
          "pngcairo size {:.0f}, {:.0f} font 'Helvetica,10' fontscale 3 linewidth 3 "
          "pointscale 3.2 dashlength 2 rounded",
          3 * layout.width, 3 * layout.height);
    default:
      return fmt::format(
          "pdfcairo size {:f}in, {:f}in font 'Helvetica,10' fontscale 0.75 linewidth 1.2 "
          "pointscale 0.9 dashlength 2 rounded",
          layout.width / per_inch, layout.height / per_inch);
  }
}

std::string script_of(const Figure& figure, Format format, const std::filesystem::path& output) {
  std::vector<Scales> scales;
  for (const Panel& panel : figure.panels) scales.push_back(scales_of(panel));
  const Layout layout(figure, scales);
  std::string data;
  std::string panels;
  for (std::size_t i = 0; i < figure.panels.size(); ++i) {
    panels += common_settings + placement(figure, i, layout) +
              panel_script(figure.panels[i], scales[i], legend_places(figure, i, layout), data);
  }
  return fmt::format(
      "set encoding utf8\nset terminal {} enhanced background 'white'\nset output {}\n"
      "{}set multiplot\n{}unset multiplot\nunset output\n",
      terminal(format, layout), literal(output.string()), data, panels);
}

}  // namespace

std::string draw(const Figure& figure, Format format) {
  const TemporaryFolder folder;
  const std::filesystem::path script = std::filesystem::absolute(folder.path() / "script");
  const std::filesystem::path image = std::filesystem::absolute(folder.path() / "image");
  write_file(script, script_of(figure, format, image));
  const auto finished = run_program({"gnuplot", "--default-settings", script.string()});
  if (!finished) {
    throw MachineError(
        "plots need gnuplot, which is not on PATH. Install it, as with \"apt install gnuplot-nox\" "
        "or \"conda install -c conda-forge gnuplot\".");
  }
  if (!finished->succeeded || !std::filesystem::exists(image)) {
    const std::string& output = finished->output;
    throw MachineError(fmt::format(
        "gnuplot failed: {}. Plots need version 5.4 or later, with cairo for .png and .pdf.",
        printable(output.substr(output.size() - std::min<std::size_t>(output.size(), 200)), 200)));
  }
  return read_file(image, limits::file_bytes);
}

}  // namespace stiction::plotting
