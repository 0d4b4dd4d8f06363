#include "host/codegen/curve_members.hpp"

#include <fmt/core.h>

#include "host/codegen/members.hpp"

namespace stiction::codegen {
namespace {

std::string kind_of(const model::Curve& curve) {
  using Kind = model::Curve::Kind;
  if (curve.kind == Kind::Correlation)
    return fmt::format("Correlation<{}, {}, {}>", curve.size(), curve.inputs.size(),
                       curve.origins());
  return fmt::format("{}<{}>",
                     curve.kind == Kind::Psd       ? "PowerSpectrum"
                     : curve.kind == Kind::Density ? "Density"
                                                   : "ResponseSpectrum",
                     curve.size());
}

}  // namespace

CurveSource curve_source(std::span<const model::Curve> curves, FunctionPrinter& function) {
  constexpr std::size_t held_points = 16;
  CurveSource source;
  std::vector<std::string> names;
  model::Vector inputs;
  std::size_t cells = 0;
  std::size_t counts = 0;
  std::size_t settings = 0;
  for (const model::Curve& curve : curves) {
    names.push_back(fmt::format("Curve{}", names.size()));
    source.structs += generated_struct(
        names.back(), fmt::format("  using Kind = {};\n", kind_of(curve)) +
                          member("first_input", inputs.size()) + member("first_cell", cells) +
                          member("first_kept", source.kept) + member("first_count", counts) +
                          member("first_setting", settings));
    inputs.insert(inputs.end(), curve.inputs.begin(), curve.inputs.end());
    cells += curve.cells();
    counts += curve.counted();
    source.kept += curve.kept();
    settings += curve.settings(model::Grid::even(0, 1, curve.steps)).size();
  }
  source.members = member("curve_cells", cells);
  if (curves.empty()) return source;
  source.members += list_of("Curves", names) + member("curve_inputs", inputs.size()) +
                    member("curve_kept", source.kept) + member("curve_counts", counts) +
                    function("curve_values", inputs, Runs::EveryStep);
  source.memory = counts / 2 + held_points * inputs.size();
  return source;
}

}  // namespace stiction::codegen
