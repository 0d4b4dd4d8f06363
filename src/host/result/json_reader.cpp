#include "host/result/json_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "host/study/result_format.hpp"
#include "host/study/sweep.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::result {
namespace {

// Copying a deep value overflows the stack, and an ordered object takes quadratic time to fill. So
// this looks before the parser builds either.
bool is_within_limits(std::string_view text) {
  std::vector<std::size_t> keys{0};
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char byte = text[i];
    if (byte == '"') in_string = !in_string;
    if (byte == '\\') ++i;
    if (in_string) continue;
    if (byte == '[' || byte == '{') keys.push_back(0);
    if ((byte == ']' || byte == '}') && keys.size() > 1) keys.pop_back();
    if (byte == ':' && ++keys.back() > limits::json_objects) return false;
    if (keys.size() > 2 * static_cast<std::size_t>(limits::json_depth)) return false;
  }
  return true;
}

class JsonReader final : public Fields {
 public:
  JsonReader(const Json& object, Place place) : object_(&object), place_(std::move(place)) {}

  void field(Key key, double& real) override { real = real_in(member(key), key); }
  void field(Key key, std::int64_t& count) override { count = count_in(member(key), key); }
  void field(Key key, bool& flag) override { flag = member(key, Json::value_t::boolean); }

  void field(Key key, std::string& word) override {
    word = member(key).is_null() ? "" : member(key, Json::value_t::string).get<std::string>();
  }

  void field(Key key, Key dimension, std::vector<double>& reals) override {
    for (const Json& item : list_along(key, dimension)) reals.push_back(real_in(item, key));
  }

  void field(Key key, Key dimension, std::vector<std::int64_t>& counts) override {
    for (const Json& item : list_along(key, dimension)) counts.push_back(count_in(item, key));
  }

  void table(Key key, Key down, Key across, std::size_t /*rows*/,
             std::vector<double>& reals) override {
    for (const Json& row : list_along(key, down)) {
      if (!row.is_array() || row.size() != lengths_.try_emplace(across, row.size()).first->second)
        refuse(key, "a row has the wrong length");
      for (const Json& item : row) reals.push_back(real_in(item, key));
    }
  }

  void group(Key key, const Visit& visit) override { enter(member(key), std::string(key), visit); }

  bool has(Key key, bool /*is_there*/) override { return object_->contains(key); }

  void require(bool holds, std::string_view otherwise) override {
    if (!holds) refuse("", otherwise);
  }

  const Json& member(Key key) const {
    if (!object_->contains(key)) refuse(key, "this is missing");
    return object_->at(std::string(key));
  }

  const Json& member(Key key, Json::value_t type) const {
    if (member(key).type() != type) refuse(key, "this is of the wrong type");
    return member(key);
  }

  void items(Key key, Key /*dimension*/, std::size_t count, const VisitItem& visit) override {
    for (std::size_t i = 0; i < count; ++i) {
      enter(member(key)[i], fmt::format("{}[{}]", key, i), [&] { visit(i); });
    }
  }

  std::size_t length(Key key, std::size_t /*own*/) override {
    return member(key, Json::value_t::array).size();
  }

 private:
  std::vector<std::string> names_to_read() override {
    std::vector<std::string> names;
    for (const auto& item : object_->items()) names.push_back(item.key());
    return names;
  }

  void enter(const Json& object, const std::string& key, const Visit& visit) {
    if (!object.is_object()) refuse(key, "this is of the wrong type");
    const Json* outer = std::exchange(object_, &object);
    std::string outer_key = std::exchange(place_.key, path_to(key));
    auto outer_lengths = std::exchange(lengths_, {});
    visit();
    lengths_ = std::move(outer_lengths);
    place_.key = std::move(outer_key);
    object_ = outer;
  }

  const Json& list_along(Key key, Key dimension) {
    const Json& list = member(key, Json::value_t::array);
    const std::size_t wanted = lengths_.try_emplace(dimension, list.size()).first->second;
    if (list.size() != wanted) {
      refuse(key, fmt::format("a list has {} items where {} belong", list.size(), wanted));
    }
    return list;
  }

  [[nodiscard]] double real_in(const Json& value, Key key) const {
    if (!value.is_number() && !value.is_null()) refuse(key, "this is not a number");
    return number(value);
  }

  [[nodiscard]] std::int64_t count_in(const Json& value, Key key) const {
    if (!value.is_number_integer() || value.get<std::int64_t>() < 0)
      refuse(key, "this is not a count");
    return value;
  }

  [[nodiscard]] std::string path_to(Key key) const {
    return place_.key + (place_.key.empty() || key.empty() ? "" : ".") + printable(key);
  }

  [[noreturn]] void refuse(Key key, std::string_view cause) const {
    throw InputError({place_.file, path_to(key)},
                     fmt::format("the result is damaged: {}. Run the study again.", cause));
  }

  const Json* object_;
  Place place_;
  std::map<Key, std::size_t> lengths_;  // by dimension, in this group
};

// The first release wrote only the messages.
std::vector<Diagnostic> read_diagnostics(JsonReader& file) {
  std::vector<Diagnostic> all;
  if (!file.has("diagnostics", false)) {
    for (const Json& message : file.member("warnings", Json::value_t::array)) {
      file.require(message.is_string(), "a warning is not text");
      all.push_back({"unknown", message});
    }
    return all;
  }
  file.items("diagnostics", "", file.length("diagnostics", 0), [&](std::size_t /*index*/) {
    Diagnostic& own = all.emplace_back();
    file.field("code", own.code);
    file.field("message", own.message);
    if (file.has("observable", false)) file.field("observable", own.observable);
    if (std::int64_t point = 0; file.has("point", false)) {
      file.field("point", point);
      own.point = point;
    }
  });
  return all;
}

// Each key lies along the one dimension "point".
void add_point(JsonReader& entry, std::size_t index, std::vector<Coordinate>& coordinates) {
  const Json& point = entry.member("point", Json::value_t::object);
  for (const auto& item : point.items()) {
    if (index == 0) coordinates.push_back({item.key(), "point"});
  }
  for (Coordinate& coordinate : coordinates) {
    entry.require(point.contains(coordinate.key), "its point lacks a swept key");
    coordinate.values.push_back(point[coordinate.key]);
  }
}

// The entries get the shape of the study's sweep, unless someone has removed or reordered them.
void restore_shape(Result& result, const std::string& name) try {
  if (result.coordinates.empty()) return;
  const nlohmann::json study = result.study;
  const model::Sweep sweep = study::read_sweep(study::Field(study, name, ""));
  std::vector<Coordinate> shaped = coordinates_of(sweep);
  const auto agree = [&](const Coordinate& own, const Coordinate& listed) {
    for (std::size_t entry = 0; entry < listed.values.size(); ++entry) {
      if (own.at(entry) != listed.values[entry]) return false;
    }
    return own.key == listed.key;
  };
  if (sweep.entries() == result.entries.size() &&
      std::equal(shaped.begin(), shaped.end(), result.coordinates.begin(), result.coordinates.end(),
                 agree)) {
    result.coordinates = std::move(shaped);
  }
} catch (const InputError&) {
  return;
}

}  // namespace

Result read_json(std::string_view text, const std::string& name, const NewEntry& new_entry) {
  const Json json = is_within_limits(text) ? Json::parse(text, nullptr, false) : Json();
  if (!json.contains("format") || !json.contains("command") || !json.contains("results")) {
    throw InputError({.file = name},
                     "this is not a whole result file. A study must be run first, and its result "
                     "saved as .json.");
  }
  if (json["format"] != study::result_format) {
    throw InputError({.file = name}, study::unknown_format(plain_text(json["format"])));
  }
  JsonReader file(json, {.file = name});
  Result result;
  file.field("command", result.command);
  if (!new_entry(result.command)) {
    throw InputError({.file = name},
                     fmt::format("this version cannot read a result of {}. Use a newer stiction.",
                                 quote(result.command)));
  }
  file.field("version", result.version);
  const bool has_record = json.contains("record");
  (has_record ? result.record : result.study) =
      file.member(has_record ? "record" : "study", Json::value_t::object);
  file.items("results", "", file.length("results", 0), [&](std::size_t index) {
    add_point(file, index, result.coordinates);
    result.entries.emplace_back(new_entry(result.command))->describe(file);
  });
  file.require(!result.entries.empty(), "it has no results");
  const std::size_t curves = file.has("fragility", false) ? file.length("fragility", 0) : 0;
  file.items("fragility", "", curves, [&](std::size_t /*index*/) {
    FragilityCurve& curve = result.fragility.emplace_back();
    curve.point = file.member("point", Json::value_t::object);
    curve.describe(file);
    file.require(
        !curve.entries.empty() && std::ranges::max(curve.entries) < std::ssize(result.entries),
        "it fits entries that the results lack");
  });
  result.diagnostics = read_diagnostics(file);
  result.describe_provenance(file);
  restore_shape(result, name);
  return result;
}

}  // namespace stiction::result
