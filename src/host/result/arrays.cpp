#include "host/result/arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "host/result/csv.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::result {
namespace {

// One number or word of an entry. Its path and word last only while it is being visited.
struct Leaf {
  std::vector<Fields::Key> path;
  std::vector<Fields::Key> dimensions;  // of the lists that hold it
  std::vector<std::size_t> indices;
  double value = 0;
  const std::string* word = nullptr;
};

std::string escaped(std::string_view key) {
  return replaced(replaced(std::string(key), "~", "~0"), "/", "~1");
}

std::string name_of_path(const std::vector<Fields::Key>& path) {
  std::string name;
  for (const Fields::Key key : path) name += '/' + escaped(key);
  return name.substr(1);
}

std::vector<std::string> path_of_name(const std::string& name) {
  std::vector<std::string> path(1);
  for (const char byte : name) {
    if (byte == '/') {
      path.emplace_back();
    } else {
      path.back().push_back(byte);
    }
  }
  for (std::string& key : path) key = replaced(replaced(key, "~1", "/"), "~0", "~");
  return path;
}

// It builds no text, since a sweep may have a million entries.
class LeafWalker final : public Fields {
 public:
  // Skips all that is off the path `wanted`, unless that is empty.
  LeafWalker(std::vector<std::string> wanted, std::function<void(const Leaf&)> on_leaf)
      : wanted_(std::move(wanted)), on_leaf_(std::move(on_leaf)) {}

  void field(Key key, double& real) override {
    enter(key, [&] { emit(real); });
  }
  void field(Key key, std::int64_t& count) override {
    enter(key, [&] { emit(static_cast<double>(count)); });
  }
  void field(Key key, bool& flag) override {
    enter(key, [&] { emit(flag ? 1 : 0); });
  }
  void field(Key key, std::string& word) override {
    enter(key, [&] { emit(0, &word); });
  }

  void field(Key key, Key dimension, std::vector<double>& reals) override {
    items(key, dimension, reals.size(), [&](std::size_t i) { emit(reals[i]); });
  }

  void field(Key key, Key dimension, std::vector<std::int64_t>& counts) override {
    items(key, dimension, counts.size(),
          [&](std::size_t i) { emit(static_cast<double>(counts[i])); });
  }

  void table(Key key, Key down, Key across, std::size_t rows, std::vector<double>& reals) override {
    items(key, down, rows, [&](std::size_t row) {
      const std::size_t columns = reals.size() / rows;
      along(across, columns, [&](std::size_t column) { emit(reals[row * columns + column]); });
    });
  }

  void group(Key key, const Visit& visit) override { enter(key, visit); }

 private:
  template <class Action>
  void enter(Key key, const Action& action) {
    const std::size_t depth = leaf_.path.size();
    if (!wanted_.empty() && (depth == wanted_.size() || key != wanted_[depth])) return;
    leaf_.path.push_back(key);
    action();
    leaf_.path.pop_back();
  }

  void items(Key key, Key dimension, std::size_t count, const VisitItem& visit) override {
    enter(key, [&] { along(dimension, count, visit); });
  }

  void along(Key dimension, std::size_t count, const VisitItem& visit) {
    leaf_.dimensions.push_back(dimension);
    for (leaf_.indices.push_back(0); leaf_.indices.back() < count; ++leaf_.indices.back()) {
      visit(leaf_.indices.back());
    }
    leaf_.indices.pop_back();
    leaf_.dimensions.pop_back();
  }

  void emit(double value, const std::string* word = nullptr) {
    leaf_.value = std::isfinite(value) ? value + 0.0 : stats::none;
    leaf_.word = word;
    if (leaf_.path.size() >= wanted_.size()) on_leaf_(leaf_);
  }

  std::vector<std::string> wanted_;
  std::function<void(const Leaf&)> on_leaf_;
  Leaf leaf_;
};

// What one field is like, over all entries.
struct Extent {
  std::vector<Fields::Key> dimensions;
  std::vector<std::size_t> sizes;  // of its longest lists
  bool is_text = false;
};

std::optional<Extent> extent_of(const Result& result, const std::vector<std::string>& path) {
  std::optional<Extent> extent;
  LeafWalker walker(path, [&](const Leaf& leaf) {
    if (!extent) extent = Extent{leaf.dimensions, leaf.indices, leaf.word != nullptr};
    for (std::size_t i = 0; i < leaf.indices.size(); ++i)
      extent->sizes[i] = std::max(extent->sizes[i], leaf.indices[i] + 1);
  });
  for (const auto& entry : result.entries) {
    entry->describe(walker);
    // Outside a list, one entry tells all.
    if (extent && extent->sizes.empty()) break;
  }
  return extent;
}

std::string array_name(const Coordinate& coordinate) { return "point/" + escaped(coordinate.key); }

// A swept key may be called as a list's dimension is.
std::string sweep_dimension(const Coordinate& coordinate) {
  return distinct_heading(coordinate.dimension,
                          {"t", "level", "quantile", "bin", "edge", "period", "element", "sample",
                           "curve_x", "curve_y", "record"},
                          "sweep.");
}

Array sweep_shape(const Result& result) {
  Array array;
  for (const Coordinate& coordinate : result.coordinates) {
    const std::string dimension = sweep_dimension(coordinate);
    if (!array.dimensions.empty() && array.dimensions.back() == dimension) continue;
    array.dimensions.push_back(dimension);
    array.shape.push_back(coordinate.values.size());
  }
  if (array.shape.empty() && result.entries.size() > 1) return {{"point"}, {result.entries.size()}};
  return array;
}

}  // namespace

Array coordinate_array(const Coordinate& coordinate) {
  Array array{{sweep_dimension(coordinate)}, {coordinate.values.size()}};
  const bool is_numeric = std::all_of(coordinate.values.begin(), coordinate.values.end(),
                                      [](const Json& value) { return value.is_number(); });
  for (const Json& value : coordinate.values) {
    is_numeric ? array.values.push_back(value) : array.labels.push_back(plain_text(value));
  }
  return array;
}

std::vector<std::string> array_names(const Result& result) {
  std::vector<std::string> names;
  for (const Coordinate& coordinate : result.coordinates) names.push_back(array_name(coordinate));
  std::set<std::string> seen;
  // Entries mostly have the same fields in the same order, so few paths need to be made into names.
  std::vector<std::vector<std::string>> previous;
  std::size_t position = 0;
  LeafWalker walker({}, [&](const Leaf& leaf) {
    if (position > 0 && std::ranges::equal(previous[position - 1], leaf.path)) return;
    if (position == previous.size()) previous.emplace_back();
    std::vector<std::string>& known = previous[position++];
    if (std::ranges::equal(known, leaf.path)) return;
    known.assign(leaf.path.begin(), leaf.path.end());
    if (std::string name = name_of_path(leaf.path); seen.insert(name).second)
      names.push_back(std::move(name));
  });
  for (const auto& entry : result.entries) {
    position = 0;
    entry->describe(walker);
  }
  return names;
}

Array array_of(const Result& result, const std::string& name) {
  for (const Coordinate& coordinate : result.coordinates) {
    if (name == array_name(coordinate)) return coordinate_array(coordinate);
  }
  const std::vector<std::string> path = path_of_name(name);
  const std::optional<Extent> found = extent_of(result, path);
  if (!found) {
    throw InputError(fmt::format("the result has no array {}. {}", quote(name),
                                 suggestion(name, array_names(result))));
  }

  const Extent& extent = *found;
  Array array = sweep_shape(result);
  std::size_t size = result.entries.size();
  for (std::size_t i = 0; i < extent.sizes.size(); ++i) {
    array.dimensions.emplace_back(extent.dimensions[i]);
    array.shape.push_back(extent.sizes[i]);
    size *= array.shape.back();
  }
  if (size > limits::saved_values) {
    throw InputError(fmt::format(
        "with its gaps filled, {} has more numbers than the limit of {}. Run the sweep in parts.",
        quote(name), limits::saved_values));
  }
  extent.is_text ? array.labels.resize(size) : array.values.resize(size, stats::none);
  std::size_t entry = 0;
  LeafWalker fill(path, [&](const Leaf& leaf) {
    std::size_t place = entry;
    for (std::size_t i = 0; i < leaf.indices.size(); ++i) {
      place = place * extent.sizes[i] + leaf.indices[i];
    }
    if (leaf.word != nullptr) {
      array.labels[place] = *leaf.word;
    } else {
      array.values[place] = leaf.value;
    }
  });
  for (; entry < result.entries.size(); ++entry) result.entries[entry]->describe(fill);
  return array;
}

bool is_finite(Entry& entry) {
  bool holds = true;
  LeafWalker walker({}, [&](const Leaf& leaf) { holds = holds && !std::isnan(leaf.value); });
  entry.describe(walker);
  return holds;
}

}  // namespace stiction::result
