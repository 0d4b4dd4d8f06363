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

// One number or word of an entry.
struct Leaf {
  std::string name;
  std::vector<Fields::Key> dimensions;  // of the lists that hold it
  std::vector<std::size_t> indices;
  double value = 0;
  const std::string* word = nullptr;
};

std::string escaped(std::string_view key) {
  if (key.find_first_of("~/") == std::string_view::npos) return std::string(key);
  return replaced(replaced(std::string(key), "~", "~0"), "/", "~1");
}

class LeafWalker final : public Fields {
 public:
  // Skips the groups that cannot hold `wanted`, unless that is empty.
  LeafWalker(std::string wanted, std::function<void(const Leaf&)> on_leaf)
      : wanted_(std::move(wanted)), on_leaf_(std::move(on_leaf)) {}

  void field(Key key, double& real) override {
    group(key, [&] { emit(real); });
  }
  void field(Key key, std::int64_t& count) override {
    group(key, [&] { emit(static_cast<double>(count)); });
  }
  void field(Key key, bool& flag) override {
    group(key, [&] { emit(flag ? 1 : 0); });
  }
  void field(Key key, std::string& word) override {
    group(key, [&] { emit(0, &word); });
  }

  void field(Key key, Key dimension, std::vector<double>& reals) override {
    items(key, dimension, reals.size(), [&](std::size_t i) { emit(reals[i]); });
  }

  void field(Key key, Key dimension, std::vector<std::int64_t>& counts) override {
    items(key, dimension, counts.size(),
          [&](std::size_t i) { emit(static_cast<double>(counts[i])); });
  }

  void group(Key key, const Visit& visit) override {
    const std::size_t outer = leaf_.name.size();
    leaf_.name += (outer == 0 ? "" : "/") + escaped(key);
    if (wanted_.empty() || wanted_.starts_with(leaf_.name)) visit();
    leaf_.name.resize(outer);
  }

 private:
  void items(Key key, Key dimension, std::size_t count, const VisitItem& visit) override {
    group(key, [&] {
      leaf_.dimensions.push_back(dimension);
      for (leaf_.indices.push_back(0); leaf_.indices.back() < count; ++leaf_.indices.back()) {
        visit(leaf_.indices.back());
      }
      leaf_.indices.pop_back();
      leaf_.dimensions.pop_back();
    });
  }

  void emit(double value, const std::string* word = nullptr) {
    leaf_.value = std::isfinite(value) ? value + 0.0 : stats::none;
    leaf_.word = word;
    if (wanted_.empty() || leaf_.name == wanted_) on_leaf_(leaf_);
  }

  std::string wanted_;
  std::function<void(const Leaf&)> on_leaf_;
  Leaf leaf_;
};

std::string array_name(const Coordinate& coordinate) { return "point/" + escaped(coordinate.key); }

// A swept key may be called as a list's dimension is.
std::string sweep_dimension(const Coordinate& coordinate) {
  return distinct_heading(coordinate.dimension,
                          {"t", "level", "quantile", "bin", "edge", "period", "element", "sample"},
                          "sweep.");
}

Array coordinate_array(const Coordinate& coordinate) {
  Array array{{sweep_dimension(coordinate)}, {coordinate.values.size()}};
  const bool is_numeric = std::all_of(coordinate.values.begin(), coordinate.values.end(),
                                      [](const Json& value) { return value.is_number(); });
  for (const Json& value : coordinate.values) {
    is_numeric ? array.values.push_back(value) : array.labels.push_back(plain_text(value));
  }
  return array;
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

std::vector<std::string> array_names(const Result& result) {
  std::vector<std::string> names;
  for (const Coordinate& coordinate : result.coordinates) names.push_back(array_name(coordinate));
  std::set<std::string> seen;
  LeafWalker walker("", [&](const Leaf& leaf) {
    if (seen.insert(leaf.name).second) names.push_back(leaf.name);
  });
  for (const auto& entry : result.entries) entry->describe(walker);
  return names;
}

Array array_of(const Result& result, const std::string& name) {
  for (const Coordinate& coordinate : result.coordinates) {
    if (name == array_name(coordinate)) return coordinate_array(coordinate);
  }
  std::optional<Leaf> last;  // with the largest of each index
  LeafWalker measure(name, [&](const Leaf& leaf) {
    std::vector<std::size_t>& largest = (last ? *last : last.emplace(leaf)).indices;
    for (std::size_t i = 0; i < largest.size(); ++i)
      largest[i] = std::max(largest[i], leaf.indices[i]);
  });
  for (const auto& entry : result.entries) entry->describe(measure);
  if (!last || name.empty()) {
    throw InputError(fmt::format("the result has no array {}. {}", quote(name),
                                 suggestion(name, array_names(result))));
  }

  Array array = sweep_shape(result);
  std::size_t size = result.entries.size();
  for (std::size_t i = 0; i < last->indices.size(); ++i) {
    array.dimensions.emplace_back(last->dimensions[i]);
    array.shape.push_back(last->indices[i] + 1);
    size *= array.shape.back();
  }
  if (size > limits::saved_values) {
    throw InputError(fmt::format(
        "with its gaps filled, {} has more numbers than the limit of {}. Run the sweep in parts.",
        quote(name), limits::saved_values));
  }
  last->word != nullptr ? array.labels.resize(size) : array.values.resize(size, stats::none);
  std::size_t entry = 0;
  LeafWalker fill(name, [&](const Leaf& leaf) {
    std::size_t place = entry;
    for (std::size_t i = 0; i < leaf.indices.size(); ++i) {
      place = place * (last->indices[i] + 1) + leaf.indices[i];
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
  LeafWalker walker("", [&](const Leaf& leaf) { holds = holds && !std::isnan(leaf.value); });
  entry.describe(walker);
  return holds;
}

}  // namespace stiction::result
