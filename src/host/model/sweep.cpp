#include "host/model/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/support/text.hpp"

namespace stiction::model {

Sweep::Sweep(std::vector<Axis> axes) : axes_(std::move(axes)) {
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
    axis->stride = size_;
    if (axis->follows_another()) continue;
    size_ *= axis->size();
    if (axis->is_pooled) members_ *= axis->size();
  }
}

bool Sweep::is_pooled() const {
  return std::any_of(axes_.begin(), axes_.end(), [](const Axis& axis) { return axis.is_pooled; });
}

std::size_t Sweep::index_along(std::size_t point, bool pooled) const {
  std::size_t index = 0;
  for (const Axis& axis : axes_) {
    if (axis.is_pooled != pooled || axis.follows_another()) continue;
    index = index * axis.size() + axis.position(point);
  }
  return index;
}

const Axis* Sweep::find(const std::string& key) const {
  for (const Axis& axis : axes_) {
    if (axis.key == key) return &axis;
  }
  return nullptr;
}

std::string Sweep::label(std::size_t point, bool with_pooled) const {
  std::string text;
  for (const Axis& axis : axes_) {
    if (axis.is_pooled && !with_pooled) continue;
    const std::string value = axis.choices.empty() ? fmt::format("{}", axis.value(point))
                                                   : axis.choices[axis.position(point)];
    text +=
        fmt::format("{}{} = {}", text.empty() ? "" : ", ", printable(axis.key), printable(value));
  }
  return text;
}

PointParameters::PointParameters(const Sweep& sweep, const Model& model)
    : values_(model.parameter_values()) {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (model.symbols.parameters[i].is_swept)
      swept_.emplace_back(i, sweep.find(model.symbols.parameters[i].name));
  }
}

std::span<double> PointParameters::at(std::size_t point) {
  for (const auto& [index, axis] : swept_) values_[index] = axis->value(point);
  return values_;
}

}  // namespace stiction::model
