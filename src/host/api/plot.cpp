// Drawing a result, a record or saved paths.
#include <algorithm>
#include <optional>

#include "host/api/internals.hpp"
#include "host/plot/adjustments.hpp"
#include "host/plot/figure_json.hpp"
#include "host/plot/gnuplot.hpp"
#include "host/plot/path_figures.hpp"
#include "host/plot/record_figure.hpp"
#include "host/plot/report.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;
using namespace plotting;

const commands::Views& views_of(const result::Result& result) {
  return commands::find_command(result.command)->definition.views;
}

// Of saved paths, or of a record.
Figures figures_of_table(std::string_view bytes, const std::string& name, const PlotAxes& axes,
                         const Options& options) {
  if (const std::optional<PathTable> paths = parse_csv_paths(bytes, name))
    return path_figures(*paths, axes);
  if (const std::string_view header = bytes.substr(0, bytes.find('\n'));
      header.find("stderr") != std::string_view::npos ||
      header.find("pseudo_velocity") != std::string_view::npos) {
    throw InputError({.file = name},
                     "these are not saved paths or a record, but a result's table. To plot a "
                     "result, save it as .json.");
  }
  if (!axes.x.empty() && axes.x != "t")
    throw InputError({.option = "x"}, "a record is drawn against its time. Leave this out.");
  const records::Record record =
      records::parse_record(bytes, name, {axes.y, axes.channel, axes.dt});
  diagnostics_for(options).add_all(record.diagnostics);
  return {record_figure(record)};
}

Figures figures_in(const fs::path& file, const result::Result& result, const PlotAxes& axes) {
  try {
    return figures_of(result, axes);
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

void warn_of_omissions(const Figure& figure, const Diagnostics& diagnostics) {
  for (const auto& [text, remedy] : figure.omissions) {
    diagnostics.warn("not-drawn", remedy.empty() ? text : text + ' ' + remedy);
  }
}

// An image has no room for warnings, so they go to the caller.
std::string image(const Figure& figure, const result::Result* result, const std::string& extension,
                  const Options& options) {
  const Diagnostics diagnostics = diagnostics_for(options);
  for (Diagnostic& warning : carried_warnings(result)) {
    warning.message = "the result carries a warning: " + printable(warning.message, 1000);
    diagnostics.add(std::move(warning));
  }
  warn_of_omissions(figure, diagnostics);
  return draw(figure, extension == ".svg"   ? Format::Svg
                      : extension == ".png" ? Format::Png
                                            : Format::Pdf);
}

std::string extension_of(const fs::path& figure) {
  return require_extension(figure, {".svg", ".png", ".pdf", ".html"}, {});
}

void write_figures(const std::string& title, const result::Result* result, Figures figures,
                   const fs::path& figure, const PlotAxes& axes, const Options& options) {
  const std::string extension = extension_of(figure);
  adjust(figures.front(), axes, result);
  write_file(figure, extension == ".html" ? report_of(title, result, figures)
                                          : image(figures.front(), result, extension, options));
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
  extension_of(figure);
  if (std::error_code absent; fs::equivalent(file, figure, absent)) {
    throw InputError({.file = figure.string()},
                     "this is the file to be plotted, which would be lost. Choose another name.");
  }
  require_writable(figure);
  const std::string kind = lowercase(file.extension().string());
  const std::string title = file.filename().string();
  if (kind == ".npy") {
    return write_figures(title, nullptr, path_figures(read_npy_paths(file), axes), figure, axes,
                         options);
  }
  const std::string bytes = read_file(file, limits::file_bytes);
  if (kind != ".json" && !bytes.starts_with('{')) {
    return write_figures(title, nullptr, figures_of_table(bytes, file.string(), axes, options),
                         figure, axes, options);
  }
  const Result read = Result::from_json(bytes, file.string());
  const result::Result& result = Internals::data(read);
  write_figures(title, &result, figures_in(file, result, axes), figure, axes, options);
}

void plot_result(const Result& result, const fs::path& figure, const PlotAxes& axes,
                 const Options& options) {
  const result::Result& own = Internals::data(result);
  require_writable(figure);
  write_figures(figure.stem().string(), &own, figures_of(own, axes), figure, axes, options);
}

std::string figure_data(const Result& result, const PlotAxes& axes, const Options& options) {
  const result::Result& own = Internals::data(result);
  Figure figure = figures_of(own, axes).front();
  adjust(figure, axes, &own);
  warn_of_omissions(figure, diagnostics_for(options));
  return result::to_text(figure_json(figure));
}

}  // namespace stiction
