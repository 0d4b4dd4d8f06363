#include "host/model/study.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::model {

const Convergence& Variant::coupled_grids() const {
  if (!convergence) throw std::logic_error("the command has coupled no grids");
  return *convergence;
}

std::string Study::where(std::size_t point) const {
  return sweep.axes().empty() ? "" : " (at " + sweep.label(point) + ")";
}

PointParameters::PointParameters(const Sweep& sweep, const Model& model)
    : values_(model.parameter_values()) {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (model.parameters[i].is_swept) swept_.emplace_back(i, sweep.find(model.parameters[i].name));
  }
}

std::span<double> PointParameters::at(std::size_t point) {
  for (const auto& [index, axis] : swept_) values_[index] = axis->value(point);
  return values_;
}

void refuse_large_graph(const Field& root) {
  root.fail(
      fmt::format("the model and its derivatives have more operations than the limit of {}. Make "
                  "the model smaller.",
                  limits::graph_nodes));
}

std::string unknown_format(std::string_view format) {
  return fmt::format(
      "this result has format {}, but this version reads format {}. Use a newer stiction.",
      printable(format), result_format);
}

}  // namespace stiction::model
