// A result's entries as the points of a sweep, and the numbers that can be drawn for each.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/plot/figure.hpp"
#include "host/plot/result_file.hpp"

namespace stiction::plotting {

struct Key {
  std::string name = {};
  std::vector<std::string> labels = {};  // of its distinct values
  std::vector<double> numbers = {};      // the same, rising; none unless all are numbers
  std::vector<std::size_t> places = {};  // for each point, which of them it has

  [[nodiscard]] Axis axis() const;
  [[nodiscard]] double position(std::size_t point) const;
};

class Points {
 public:
  explicit Points(const Json& result);

  [[nodiscard]] std::size_t size() const { return entries_->size(); }
  [[nodiscard]] const Json& at(std::size_t point) const { return entries_->at(point); }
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
  const Json* entries_;
  std::vector<Key> keys_;
};

using Pointer = Json::json_pointer;

// NaN where the entry has none.
double real_at(const Json& entry, const Pointer& pointer);

// One number of each point.
struct Quantity {
  std::string name = {};   // for --x and --y
  std::string label = {};  // for an axis
  Pointer value = Pointer();
  std::optional<Pointer> error = {};
  bool is_default = false;
  std::optional<Pointer> series = {};  // the object that holds its course in time
  std::optional<Pointer> target = {};

  [[nodiscard]] Sample sample(double x, const Json& entry) const;
};

// The temperatures, each observable's mean and its other figures, or the orders.
std::vector<Quantity> quantities_of(const Json& entry);

// Those that --y names, or else the default ones. Throws InputError.
std::vector<Quantity> choose_quantities(const std::vector<Quantity>& all, const std::string& y);

}  // namespace stiction::plotting
