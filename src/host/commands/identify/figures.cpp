#include "host/commands/identify/figures.hpp"

#include <fmt/core.h>

#include "host/commands/identify/entry.hpp"

namespace stiction::commands {

plotting::Figures identify_figures(const result::Result& result, const PlotAxes& axes) {
  using namespace plotting;
  const bool is_by_sample =
      !axes.x.empty() && choose_one("x", axes.x, {"x", "sample"}, "an axis of a loop") == 1;
  choose("y", axes.y, {"force"}, "an axis of a loop");
  const auto& entry = result.at<IdentifyEntry>(0);
  const DrawnLoop& loop = entry.loop;
  Trace measured{"measured", grey, Style::Broad};
  Trace fitted{fmt::format("identified, R² = {:.5f}", entry.r_squared), 1, Style::Line};
  for (std::size_t i = 0; i < loop.x.size(); ++i) {
    const double across = is_by_sample ? static_cast<double>(i + 1) : loop.x[i];
    measured.samples.push_back({across, loop.force[i]});
    fitted.samples.push_back({across, loop.fitted[i]});
  }
  Figure figure{"The identified model's force over the measured one"};
  thin(measured, figure);
  thin(fitted, figure);
  figure.panels.push_back(
      {"", {is_by_sample ? "sample" : "displacement"}, {"force"}, {measured, fitted}});
  return {figure};
}

}  // namespace stiction::commands
