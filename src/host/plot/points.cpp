#include "host/plot/points.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "host/result/text_table.hpp"

namespace stiction::plotting {
namespace {

using result::Json;

// Folders say little in a legend, unless they are all that differs.
void drop_folders(std::vector<std::string>& labels) {
  std::vector<std::string> names;
  for (const std::string& label : labels) names.push_back(std::filesystem::path(label).filename());
  if (std::set(names.begin(), names.end()).size() == labels.size()) labels = names;
}

Key read_key(const result::Coordinate& coordinate, std::size_t points) {
  std::vector<const Json*> values;
  for (std::size_t point = 0; point < points; ++point) values.push_back(&coordinate.at(point));
  const auto all_are = [&](bool (Json::*test)() const noexcept) {
    return std::all_of(values.begin(), values.end(),
                       [&](const Json* value) { return (value->*test)(); });
  };
  Key key{.name = coordinate.key, .zip = coordinate.zip};
  if (all_are(&Json::is_number)) {
    std::map<double, const Json*> distinct;
    for (const Json* value : values) distinct.emplace(result::number(*value), value);
    for (const auto& [amount, value] : distinct) {
      key.numbers.push_back(amount);
      key.labels.push_back(spelled_out(*value));
    }
    for (const Json* value : values) {
      const auto found =
          std::lower_bound(key.numbers.begin(), key.numbers.end(), result::number(*value));
      key.places.push_back(static_cast<std::size_t>(found - key.numbers.begin()));
    }
    return key;
  }
  std::map<std::string, std::size_t> seen;
  for (const Json* value : values) {
    const auto [found, is_new] = seen.emplace(spelled_out(*value), seen.size());
    if (is_new) key.labels.push_back(found->first);
    key.places.push_back(found->second);
  }
  if (all_are(&Json::is_string)) drop_folders(key.labels);
  return key;
}

}  // namespace

Axis Key::axis() const {
  return numbers.empty() ? Axis{name, false, labels} : Axis{name, suits_log_axis(numbers)};
}

double Key::position(std::size_t point) const {
  return numbers.empty() ? static_cast<double>(places[point]) : numbers[places[point]];
}

Points::Points(const result::Result& result) : size_(result.entries.size()) {
  for (const result::Coordinate& coordinate : result.coordinates) {
    keys_.push_back(read_key(coordinate, size_));
  }
}

const Key* Points::find(const std::string& name) const {
  for (const Key& key : keys_) {
    if (key.name == name) return &key;
  }
  return nullptr;
}

std::string Points::label(std::size_t point, const Key* x, const Key* y) const {
  std::string text;
  for (const Key& key : keys_) {
    if (key.moves_with(x) || key.moves_with(y) || key.labels.size() == 1) continue;
    text += text.empty() ? "" : ", ";
    text += (key.numbers.empty() ? "" : key.name + " = ") + key.labels[key.places[point]];
  }
  return text;
}

std::vector<std::vector<std::size_t>> Points::groups(const Key* x, const Key* y) const {
  std::map<std::vector<std::size_t>, std::vector<std::size_t>> by_places;
  for (std::size_t point = 0; point < size(); ++point) {
    std::vector<std::size_t> places;
    for (const Key& key : keys_) {
      places.push_back(key.moves_with(x) || key.moves_with(y) ? 0 : key.places[point]);
    }
    by_places[places].push_back(point);
  }
  std::vector<std::vector<std::size_t>> all;
  for (auto& [places, group] : by_places) all.push_back(std::move(group));
  return all;
}

std::string spelled_out(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float() || value.is_null()) return result::rounded(result::number(value));
  if (!value.is_structured()) return value.dump();
  std::string text;
  for (const auto& [key, part] : value.items()) {
    text += text.empty() ? "" : ", ";
    if (value.is_object() && key != "name") text += key + " = ";
    text += part.is_object() ? '(' + spelled_out(part) + ')' : spelled_out(part);
  }
  return value.is_array() ? '[' + text + ']' : text;
}

}  // namespace stiction::plotting
