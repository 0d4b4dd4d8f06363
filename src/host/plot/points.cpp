#include "host/plot/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "host/plot/field_names.hpp"
#include "host/plot/result_file.hpp"

namespace stiction::plotting {
namespace {

// Folders say little in a legend, unless they are all that differs.
void drop_folders(std::vector<std::string>& labels) {
  std::vector<std::string> names;
  for (const std::string& label : labels) names.push_back(std::filesystem::path(label).filename());
  if (std::set(names.begin(), names.end()).size() == labels.size()) labels = names;
}

Key read_key(const std::string& name, const Json& entries) {
  std::vector<const Json*> values;
  for (const Json& entry : entries) values.push_back(&entry.at("point").at(name));
  const auto all_are = [&](bool (Json::*test)() const noexcept) {
    return std::all_of(values.begin(), values.end(),
                       [&](const Json* value) { return (value->*test)(); });
  };
  Key key{name};
  if (all_are(&Json::is_number)) {
    std::map<double, const Json*> distinct;
    for (const Json* value : values) distinct.emplace(real(*value), value);
    for (const auto& [amount, value] : distinct) {
      key.numbers.push_back(amount);
      key.labels.push_back(spelled_out(*value));
    }
    for (const Json* value : values) {
      const auto found = std::lower_bound(key.numbers.begin(), key.numbers.end(), real(*value));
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

Quantity estimate(const std::string& name, const std::string& label, const Pointer& at,
                  const char* key = "mean") {
  return {name, label, at / key, at / "stderr", true};
}

void add_temperatures(std::vector<Quantity>& all) {
  const Pointer at("/temperature");
  for (const std::string name : {"kinetic", "configurational"}) {
    all.push_back(estimate(name, name + " temperature", at / name));
    all.back().target = at / "target";
    if (name == "kinetic") all.back().series = at / name / "series";
  }
  all.push_back(estimate("drift", "drift of the kinetic temperature", at / "drift", "value"));
  all.back().is_default = false;
}

void add_observable(const std::string& name, const Json& figures, std::vector<Quantity>& all) {
  const Pointer at = Pointer("/observables") / name;
  all.push_back(estimate(name, name, at));
  all.back().series = at / "series";
  for (const char* key : {"variance", "min", "max", "bias"}) {
    if (!figures.contains(key)) continue;
    all.push_back({name + '.' + key, fmt::format("{} of {}", key, name), at / key});
    if (key == std::string_view("variance")) all.back().series = at / "series";
  }
  if (figures.contains("probability")) {
    all.push_back({name + ".probability", "share of paths with " + name, at / "probability",
                   at / "probability_stderr", true});
  }
  for (std::size_t i = 0; figures.contains("quantiles") && i < figures.at("quantiles").size();
       ++i) {
    const double p = real(figures.at("quantiles").at(i).at("p"));
    all.push_back({fmt::format("{}.q{}", name, p),
                   fmt::format("{:g}% quantile of {}", 100 * p, name),
                   at / "quantiles" / i / "value"});
  }
  if (!figures.contains("sensitivities")) return;
  for (const auto& item : figures.at("sensitivities").items()) {
    all.push_back(estimate(name + ".sensitivities." + item.key(),
                           fmt::format("∂ {} / ∂ {}", name, item.key()),
                           at / "sensitivities" / item.key()));
  }
}

void add_orders(const Json& fits, std::vector<Quantity>& all) {
  const Pointer at("/fits");
  for (const std::string name : strong_errors) {
    all.push_back(estimate(name, "strong order, " + name, at / name / "order", "value"));
  }
  for (const auto& item : fits.at("weak").items()) {
    all.push_back(estimate("weak." + item.key(), "weak order of " + item.key(),
                           at / "weak" / item.key() / "order", "value"));
    all.back().is_default = false;
  }
}

}  // namespace

Axis Key::axis() const {
  return numbers.empty() ? Axis{name, false, labels} : Axis{name, suits_log_axis(numbers)};
}

double Key::position(std::size_t point) const {
  return numbers.empty() ? static_cast<double>(places[point]) : numbers[places[point]];
}

Points::Points(const Json& result) : entries_(&result.at("results")) {
  for (const auto& item : at(0).at("point").items()) {
    keys_.push_back(read_key(item.key(), *entries_));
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
    if (&key == x || &key == y || key.labels.size() == 1) continue;
    text += text.empty() ? "" : ", ";
    text += (key.numbers.empty() ? "" : key.name + " = ") + key.labels[key.places[point]];
  }
  return text;
}

std::vector<std::vector<std::size_t>> Points::groups(const Key* x, const Key* y) const {
  std::map<std::vector<std::size_t>, std::vector<std::size_t>> by_places;
  for (std::size_t point = 0; point < size(); ++point) {
    std::vector<std::size_t> places;
    for (const Key& key : keys_) places.push_back(&key == x || &key == y ? 0 : key.places[point]);
    by_places[places].push_back(point);
  }
  std::vector<std::vector<std::size_t>> all;
  for (auto& [places, group] : by_places) all.push_back(std::move(group));
  return all;
}

double real_at(const Json& entry, const Pointer& pointer) {
  return entry.contains(pointer) ? real(entry.at(pointer)) : missing;
}

Sample Quantity::sample(double x, const Json& entry) const {
  const double y = real_at(entry, value);
  // A probability of 0 or 1 has no standard error, and is uncertain all the same.
  if (const Pointer interval = value.parent_pointer() / "interval";
      value.back() == "mean" && entry.contains(interval)) {
    const double lower = entry.at(interval / "lower").get<double>();
    const double upper = entry.at(interval / "upper").get<double>();
    return {x, y, (upper - lower) / 2, (upper + lower) / 2 - y};
  }
  return {x, y, error ? errors_shown * real_at(entry, *error) : missing};
}

std::vector<Quantity> quantities_of(const Json& entry) {
  std::vector<Quantity> all;
  if (entry.contains("fits")) {
    add_orders(entry.at("fits"), all);
    return all;
  }
  if (entry.contains("temperature")) add_temperatures(all);
  for (const auto& [name, figures] : entry.at("observables").get_ref<const Json::object_t&>()) {
    add_observable(name, figures, all);
  }
  return all;
}

std::vector<Quantity> choose_quantities(const std::vector<Quantity>& all, const std::string& y) {
  std::vector<Quantity> chosen;
  std::vector<std::string> names;
  for (const Quantity& quantity : all) {
    names.push_back(quantity.name);
    if (y.empty() && quantity.is_default) chosen.push_back(quantity);
  }
  for (const std::size_t i : choose("--y", y, names, "among the result's figures")) {
    chosen.push_back(all[i]);
  }
  return chosen;
}

}  // namespace stiction::plotting
