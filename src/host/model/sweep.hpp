// The "sweep" of a study: all combinations of its axes, the last varying fastest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/model/field.hpp"

namespace stiction::model {

struct Axis {
  enum class Kind { Parameter, Steps, Scheme, Record };

  std::string key;
  Field field;
  Kind kind = Kind::Parameter;
  std::vector<double> values = {};
  std::vector<Field> choices = {};  // schemes or records, in place of values
  bool is_pooled = false;           // its points make one entry of the results
  std::vector<Field> scales = {};   // where they alone tell a file's points apart
  std::size_t stride = 1;           // points from one of its values to the next

  [[nodiscard]] std::size_t size() const { return values.size() + choices.size(); }
  [[nodiscard]] std::size_t position(std::size_t point) const { return point / stride % size(); }
  [[nodiscard]] double value(std::size_t point) const { return values[position(point)]; }
};

class Sweep {
 public:
  // The axes of "sweep", and the inputs' lists of records.
  explicit Sweep(const Field& study);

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
  [[nodiscard]] std::string label(std::size_t point) const;

 private:
  [[nodiscard]] std::size_t index_along(std::size_t point, bool pooled) const;
  void read_pool(const Field& pool);

  std::vector<Axis> axes_;
  std::size_t size_ = 1;
  std::size_t members_ = 1;
};

// A number, or an expression without names, such as "pi/4".
double constant_number(const Field& field);

// A list of those, or {"from", "to", "count", "log"}.
std::vector<double> read_values(const Field& field);

// "x3" for "x[3]". Any other key is itself.
std::string plain_name(const std::string& key);

}  // namespace stiction::model
