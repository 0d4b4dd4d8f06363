// The "sweep" of a study: all combinations of its axes, the last varying fastest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/model/field.hpp"

namespace stiction::model {

struct Axis {
  std::string key;
  Field field;
  std::vector<double> values = {};
  std::vector<Field> schemes = {};  // in place of values
  std::size_t stride = 1;           // points from one of its values to the next

  [[nodiscard]] std::size_t size() const { return values.size() + schemes.size(); }
  [[nodiscard]] std::size_t position(std::size_t point) const { return point / stride % size(); }
  [[nodiscard]] double value(std::size_t point) const { return values[position(point)]; }
  [[nodiscard]] bool is_parameter() const {
    return key != "steps" && key != "step" && key != "scheme";
  }
};

class Sweep {
 public:
  explicit Sweep(const std::optional<Field>& sweep);

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Axis* find(const std::string& key) const;

  // "a = 1, b = 2", or "" without a sweep.
  [[nodiscard]] std::string label(std::size_t point) const;

 private:
  std::vector<Axis> axes_;
  std::size_t size_ = 1;
};

}  // namespace stiction::model
