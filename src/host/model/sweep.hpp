// A parameter sweep: all combinations of its axes, the last varying fastest. Zipped axes advance
// together, and count as one.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "host/model/model.hpp"

namespace stiction::model {

struct Axis {
  enum class Kind { Parameter, Steps, Scheme, Record };

  std::string key;
  Place place;
  Kind kind = Kind::Parameter;
  std::vector<double> values = {};
  std::vector<std::string> choices = {};  // schemes or records as JSON text, in place of values
  bool is_pooled = false;                 // its points make one entry of the results
  std::vector<std::string> scales = {};   // where they alone tell a file's points apart
  std::string zip = {};                   // the first key of its group, if it is zipped
  std::size_t stride = 1;                 // points from one of its values to the next

  [[nodiscard]] const std::string& dimension() const { return zip.empty() ? key : zip; }
  [[nodiscard]] bool follows_another() const { return dimension() != key; }
  [[nodiscard]] std::size_t size() const { return values.size() + choices.size(); }
  [[nodiscard]] std::size_t position(std::size_t point) const { return point / stride % size(); }
  [[nodiscard]] double value(std::size_t point) const { return values[position(point)]; }
};

class Sweep {
 public:
  // Their keys differ, and each group of zipped axes lies together, its first key first. It sets
  // their strides.
  explicit Sweep(std::vector<Axis> axes = {});

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Axis* find(const std::string& key) const;

  // The points that differ only along pooled axes are the members of one entry.
  [[nodiscard]] std::size_t entries() const { return size_ / members_; }
  [[nodiscard]] std::size_t members() const { return members_; }
  [[nodiscard]] std::size_t entry_of(std::size_t point) const { return index_along(point, false); }
  [[nodiscard]] std::size_t member_of(std::size_t point) const { return index_along(point, true); }
  [[nodiscard]] bool is_pooled() const;

  // "a = 1, b = 2", or "" without a sweep.
  [[nodiscard]] std::string label(std::size_t point, bool with_pooled = true) const;

 private:
  [[nodiscard]] std::size_t index_along(std::size_t point, bool pooled) const;

  std::vector<Axis> axes_;
  std::size_t size_ = 1;
  std::size_t members_ = 1;
};

// A variant's parameters at one sweep point after another.
class PointParameters {
 public:
  PointParameters(const Sweep& sweep, const Model& model);

  // Valid until the next call.
  std::span<double> at(std::size_t point);

 private:
  std::vector<double> values_;
  std::vector<std::pair<std::size_t, const Axis*>> swept_;
};

}  // namespace stiction::model
