#include <fmt/core.h>

#include "host/api/internals.hpp"
#include "host/plot/gnuplot.hpp"
#include "host/plot/path_figures.hpp"
#include "host/plot/report.hpp"
#include "host/plot/result_figures.hpp"
#include "host/plot/result_file.hpp"
#include "host/support/files.hpp"
#include "host/support/text.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;
using namespace plotting;

// For saved paths, `result` stays null.
std::vector<Figure> read_figures(const fs::path& file, const PlotAxes& axes, result::Json& result) {
  const std::string extension = lowercase(file.extension().string());
  if (extension == ".csv") return path_figures(read_csv_paths(file), axes);
  if (extension == ".npy") return path_figures(read_npy_paths(file), axes);
  result = read_result(file);
  try {
    return result_figures(result, axes);
  } catch (const InputError& error) {
    throw InputError({.file = file.string()}, fmt::format("{}", error.what()));
  }
}

// An image has no room for warnings, so they go to the caller.
std::string image(const Figure& figure, const std::vector<std::string>& carried,
                  const std::string& extension, const Options& options) {
  const Diagnostics diagnostics = diagnostics_for(options);
  for (const std::string& warning : carried) {
    diagnostics.warn("carried", "the result carries a warning: " + printable(warning, 1000));
  }
  for (const std::string& omission : figure.omissions) diagnostics.warn("not-drawn", omission);
  return draw(figure, extension == ".svg"   ? Format::Svg
                      : extension == ".png" ? Format::Png
                                            : Format::Pdf);
}

}  // namespace

void plot(const fs::path& file, const fs::path& figure, const PlotAxes& axes,
          const Options& options) {
  const std::string extension = require_extension(figure, {".svg", ".png", ".pdf", ".html"}, {});
  if (std::error_code absent; fs::equivalent(file, figure, absent)) {
    throw InputError(figure.string() +
                     ": this is the file to be plotted, which would be lost. Choose another name.");
  }
  require_writable(figure);
  try {
    result::Json result;
    std::vector<Figure> figures = read_figures(file, axes, result);
    figures.front().relabel(axes.x_label, axes.y_label);
    std::vector<std::string> warnings;
    if (result.contains("warnings")) result.at("warnings").get_to(warnings);
    if (result.contains("shard")) {
      warnings.emplace_back(
          "this is one shard, with only some of the paths. Join all of them with \"stiction "
          "merge\".");
    }
    write_file(figure, extension == ".html"
                           ? report(file.filename().string(), result, figures, warnings)
                           : image(figures.front(), warnings, extension, options));
  } catch (const result::Json::exception& error) {
    const std::string_view what = error.what();
    throw InputError({.file = file.string()},
                     fmt::format("the result is damaged: {}. Run the study again.",
                                 printable(what.substr(what.find(']') + 2), 200)));
  }
}

}  // namespace stiction
