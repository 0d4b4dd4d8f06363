// Drawing a result or saved paths.
#include <algorithm>
#include <optional>

#include "host/api/internals.hpp"
#include "host/plot/gnuplot.hpp"
#include "host/plot/path_figures.hpp"
#include "host/plot/report.hpp"
#include "host/support/files.hpp"
#include "host/support/text.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;
using namespace plotting;

const commands::Views& views_of(const result::Result& result) {
  return commands::find_command(result.command)->definition.views;
}

// `result` is that of the file, or null for saved paths.
Figures figures_in(const fs::path& file, const result::Result* result, const PlotAxes& axes) {
  if (result == nullptr) {
    const bool is_csv = lowercase(file.extension().string()) == ".csv";
    return path_figures(is_csv ? read_csv_paths(file) : read_npy_paths(file), axes);
  }
  try {
    return figures_of(*result, axes);
  } catch (const InputError& error) {
    Place place = error.place();
    place.file = file.string();
    throw InputError(place, error.cause());
  }
}

std::vector<Diagnostic> carried_warnings(const result::Result* result) {
  if (result == nullptr) return {};
  std::vector<Diagnostic> warnings = result->diagnostics;
  if (result->shard) {
    warnings.push_back({"one-shard",
                        "this is one shard, with only some of the paths. Join all of them with "
                        "\"stiction merge\"."});
  }
  return warnings;
}

// An image has no room for warnings, so they go to the caller.
std::string image(const Figure& figure, const result::Result* result, const std::string& extension,
                  const Options& options) {
  const Diagnostics diagnostics = diagnostics_for(options);
  for (Diagnostic& warning : carried_warnings(result)) {
    warning.message = "the result carries a warning: " + printable(warning.message, 1000);
    diagnostics.add(std::move(warning));
  }
  for (const auto& [text, remedy] : figure.omissions) {
    diagnostics.warn("not-drawn", remedy.empty() ? text : text + ' ' + remedy);
  }
  return draw(figure, extension == ".svg"   ? Format::Svg
                      : extension == ".png" ? Format::Png
                                            : Format::Pdf);
}

}  // namespace

Figures figures_of(const result::Result& result, const PlotAxes& axes) {
  Figures figures = views_of(result).figures(result, axes);
  std::erase_if(figures, [](const Figure& figure) { return figure.panels.empty(); });
  if (figures.empty()) {
    throw InputError("there is nothing of that to draw. Name an observable as `y`.");
  }
  return figures;
}

std::string report_of(const std::string& title, const result::Result* result,
                      const Figures& figures) {
  const std::string_view note = result == nullptr ? "" : views_of(*result).report_note;
  return report(title, result, figures, note, carried_warnings(result));
}

void plot(const fs::path& file, const fs::path& figure, const PlotAxes& axes,
          const Options& options) {
  const std::string extension = require_extension(figure, {".svg", ".png", ".pdf", ".html"}, {});
  if (std::error_code absent; fs::equivalent(file, figure, absent)) {
    throw InputError({.file = figure.string()},
                     "this is the file to be plotted, which would be lost. Choose another name.");
  }
  require_writable(figure);
  const std::string kind = lowercase(file.extension().string());
  std::optional<Result> read;
  if (kind != ".csv" && kind != ".npy") read = Result::from_file(file);
  const result::Result* result = read ? &Internals::data(*read) : nullptr;
  Figures figures = figures_in(file, result, axes);
  figures.front().relabel(axes.x_label, axes.y_label);
  write_file(figure, extension == ".html" ? report_of(file.filename().string(), result, figures)
                                          : image(figures.front(), result, extension, options));
}

}  // namespace stiction
