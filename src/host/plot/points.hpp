// A result's entries as the points of a sweep.
#pragma once

#include <string>
#include <vector>

#include "host/plot/figure.hpp"
#include "host/result/result.hpp"

namespace stiction::plotting {

struct Key {
  std::string name = {};
  std::vector<std::string> labels = {};  // of its distinct values
  std::vector<double> numbers = {};      // the same, rising; none unless all are numbers
  std::vector<std::size_t> places = {};  // for each point, which of them it has
  std::string zip = {};                  // the first key of its group, if it is zipped

  // Whether it is `other`, or zipped with it.
  [[nodiscard]] bool moves_with(const Key* other) const {
    return other == this || (other != nullptr && !zip.empty() && zip == other->zip);
  }
  [[nodiscard]] Axis axis() const;
  [[nodiscard]] double position(std::size_t point) const;
};

class Points {
 public:
  explicit Points(const result::Result& result);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  [[nodiscard]] const Key* find(const std::string& name) const;

  // What sets a point apart, leaving out the keys that are on the axes.
  [[nodiscard]] std::string label(std::size_t point, const Key* x = nullptr,
                                  const Key* y = nullptr) const;

  // The points in groups that differ only in those keys.
  [[nodiscard]] std::vector<std::vector<std::size_t>> groups(const Key* x,
                                                             const Key* y = nullptr) const;

  // The points that get a curve each.
  [[nodiscard]] std::vector<std::size_t> drawn_in(Figure& figure) const {
    return figure.pick(size(), most_curves, "sweep points");
  }

 private:
  std::size_t size_;
  std::vector<Key> keys_;
};

// A value of a sweep or a setting, on one line.
std::string spelled_out(const result::Json& value);

}  // namespace stiction::plotting
