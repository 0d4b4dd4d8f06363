#include "host/study/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>
#include <vector>

#include "host/expr/syntax.hpp"
#include "host/study/result_format.hpp"
#include "host/study/sweep.hpp"
#include "host/support/limits.hpp"
#include "host/support/place.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::study {
namespace {

using nlohmann::json;

// Builds the document from the parser's events. It refuses repeated keys and sizes past the limits,
// and drops the bulk of a result file. The library's own filter would search a whole list after
// each object in it.
class JsonBuilder {
 public:
  JsonBuilder(json& root, std::string_view text, const Place& place)
      : text_(text), place_(place), member_(&root) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(json::number_integer_t value) { return add(value); }
  bool number_unsigned(json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(json::value_t::object); }
  bool start_array(std::size_t /*size*/) { return open(json::value_t::array); }
  bool end_object() { return end_array(); }

  bool end_array() {
    if (dropped_depth_ > 0) {
      --dropped_depth_;
    } else {
      open_.pop_back();
    }
    return true;
  }

  bool key(std::string& text) {
    if (dropped_depth_ > 0) return true;
    count(keys_, limits::json_keys, "keys");
    auto& members = open_.back().value->get_ref<json::object_t&>();
    const auto [member, is_new] = members.emplace(std::move(text), nullptr);
    open_.back().key = member->first;
    if (!is_new) refuse_repeated_key();
    member_ = &member->second;
    is_dropping_ = open_.size() == 1 && member->first == "results";
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                                const json::exception& error) const {
    std::string_view what = error.what();
    what.remove_prefix(what.find(']') + 2);
    if (what.starts_with("parse error")) what.remove_prefix(what.find(':') + 2);
    const std::string_view before = text_.substr(0, std::max<std::size_t>(bytes_read, 1) - 1);
    Place place = place_;
    place.line = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')) + 1;
    place.column = character_count(before.substr(before.rfind('\n') + 1)) + 1;
    throw InputError(
        place,
        fmt::format(
            "this is not valid JSON: {}. Save it as UTF-8, with straight double quotes, decimals "
            "such as 0.5, and commas between items but none after the last.",
            printable(what, 240)));
  }

 private:
  struct Open {
    json* value;
    std::string_view key = {};  // of the member that is being read
  };

  json& next_value() {
    count(values_, limits::json_values, "values");
    if (open_.empty() || open_.back().value->is_object()) return *member_;
    return open_.back().value->emplace_back();
  }

  template <class Value>
  bool add(Value&& value) {
    if (!is_dropping_) next_value() = std::forward<Value>(value);
    return true;
  }

  bool open(json::value_t type) {
    if (open_.size() + dropped_depth_ >= std::size_t{limits::json_depth}) {
      refuse(fmt::format("lists and objects are nested more than {} deep", limits::json_depth));
    }
    if (is_dropping_) {
      ++dropped_depth_;
      return true;
    }
    if (type == json::value_t::object) count(objects_, limits::json_objects, "objects");
    open_.push_back({&(next_value() = type)});
    return true;
  }

  void count(std::size_t& so_far, std::size_t limit, std::string_view what) const {
    if (++so_far > limit) {
      refuse(fmt::format("there are more {} than the limit of {}", what, limit));
    }
  }

  [[noreturn]] void refuse_repeated_key() const {
    std::string path;
    for (const Open& level : open_) {
      if (!path.empty() && !level.key.empty()) path += '.';
      path += printable(level.key);
    }
    throw InputError(within(place_, path), fmt::format("the key {} is repeated. Keep one of them.",
                                                       quote(open_.back().key)));
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(
        place_,
        fmt::format("{}. Make the study smaller; indices write a large model in a few lines.",
                    cause));
  }

  std::string_view text_;
  const Place& place_;
  json* member_;
  std::vector<Open> open_;
  std::size_t values_ = 0;
  std::size_t objects_ = 0;
  std::size_t keys_ = 0;
  bool is_dropping_ = false;
  std::size_t dropped_depth_ = 0;
};

json parse(std::string_view text, const Place& place) {
  json root;
  JsonBuilder builder(root, text, place);
  json::sax_parse(text, &builder, json::input_format_t::json, true, true);
  return root;
}

std::vector<std::string> split_at_dots(const std::string& key) {
  std::vector<std::string> parts;
  std::istringstream stream(key);
  for (std::string part; std::getline(stream, part, '.');) parts.push_back(part);
  return parts;
}

// Whether a key such as "k[i] for i in 1..n" may declare `name`. The model, once read, knows.
bool may_declare(const std::string& key, const std::string& name) {
  const std::size_t stem = key.find('[');
  return stem < name.size() && name.starts_with(key.substr(0, stem)) && is_digit(name[stem]) &&
         expr::is_name(name);
}

}  // namespace

Document::Document(std::string_view text, std::string name)
    : name_(std::move(name)), json_(parse(text, {.file = name_})) {
  if (!json_.is_object()) {
    root().fail_type("a study as one object in { }; \"stiction example\" lists some");
  }
  const bool has_results = json_.erase("results") > 0;
  if (json_.contains("format") && json_.contains("record")) {
    root().fail(
        "this is the result of a record, and holds no study. To run an identified model, make its "
        "\"model\" that of a study.");
  }
  if (!json_.contains("format") || !json_.contains("study")) {
    // Studies with this key have run in a release, so it cannot be refused as others are.
    if (has_results) {
      diagnostics_.push_back(
          {"unused-setting",
           name_ +
               R"(: results: a study has no such key, and it is ignored. What to report goes under "observe".)"});
    }
    return;
  }
  const Field format = root().at("format");
  if (format.number() != result_format) format.fail(unknown_format(format.json_text()));
  if (!json_["study"].is_object()) root().at("study").fail_type("an object in { }");
  if (const auto inputs = root().find("input_files")) {
    for (const std::string& file : inputs->keys()) {
      provenances_[file] = {inputs->at(file).at("path").text(), inputs->at(file).at("hash").text()};
    }
  }
  json_ = json(json_["study"]);
}

void Document::set(const std::string& key, const std::string& value,
                   const std::vector<std::string>& study_keys) {
  const Place place{.file = name_, .key = printable(key), .option = "set"};
  json parsed = json::accept(value) ? parse(value, place) : json(value);
  try {
    static_cast<void>(json{key, parsed}.dump());
  } catch (const json::type_error&) {
    throw InputError({.file = name_, .option = "set"},
                     "the text is not UTF-8. Set the terminal to UTF-8.");
  }

  std::vector<std::string> known;
  if (const auto model = root().find("model")) {
    if (const auto parameters = model->find("parameters")) known = parameters->keys();
  }
  const auto is_known = [&](const std::string& name) {
    return std::find(known.begin(), known.end(), name) != known.end();
  };
  std::vector<std::string> path = split_at_dots(key.starts_with('.') ? key.substr(1) : key);
  const bool is_parameter = path.size() == 3 && path[0] == "model" && path[1] == "parameters";
  const std::string name = plain_name(is_parameter ? path.back() : key);
  const bool is_indexed = std::any_of(
      known.begin(), known.end(), [&](const std::string& own) { return may_declare(own, name); });
  if (is_known(name) || is_indexed) {
    return set_parameter(name, is_known(name), std::move(parsed), place);
  }

  if (key == "steps" || key == "step") path = {"time", key};
  if (!is_parameter) known.insert(known.end(), study_keys.begin(), study_keys.end());
  if (path.empty() || ((is_parameter || path.size() == 1) && !is_known(path.back()))) {
    throw InputError(
        place,
        fmt::format("the study has no such parameter. {} A key inside the study is dotted, as "
                    "in time.steps.",
                    suggestion(path.empty() ? key : path.back(), known)));
  }
  if (path.size() > static_cast<std::size_t>(limits::json_depth)) {
    throw InputError(place, "the key is nested too deep. Check its dots.");
  }
  set_path(path, std::move(parsed), place);
  drop_rivals(path);
}

// Reading the text again holds the study to its limits, so that its results can be read too.
void Document::set_record(const std::string& name, const TimeSeries& record) {
  const Place place{.file = name_, .key = "model.inputs." + printable(name)};
  if (!expr::is_name(name))
    throw InputError(place, "this is not a name. Use letters, digits and _.");
  if (record.times.size() + record.values.size() > limits::json_values) {
    throw InputError(
        place,
        fmt::format(
            "a study holds at most {} numbers, and these are more. Put the record in a file.",
            limits::json_values));
  }
  const json::json_pointer input("/model/inputs/" + name);
  const bool is_new = !json_.contains(input);
  json samples{{"t", record.times}, {"values", record.values}};
  if (json_.contains(input / "scale")) samples["scale"] = json_[input / "scale"];
  set_path({"model", "inputs", name}, std::move(samples), place);
  if (is_new) added_inputs_.push_back(name);
  json_ = parse(json_.dump(), place);
}

// One name of an indexed key has no key of its own, and goes among the overrides.
void Document::set_parameter(const std::string& name, bool has_key, json value,
                             const Place& place) {
  const bool is_overridden =
      json_["model"].contains("overrides") && json_["model"]["overrides"].contains(name);
  set_path({"model", has_key && !is_overridden ? "parameters" : "overrides", name},
           std::move(value), place);
  drop_from_sweep(name);
}

void Document::set_path(const std::vector<std::string>& path, json value, const Place& place) {
  json* node = &json_;
  for (const std::string& part : path) {
    std::size_t index = 0;
    const bool is_index =
        !part.empty() && std::from_chars(part.data(), part.data() + part.size(), index).ptr ==
                             part.data() + part.size();
    if (node->is_array() && is_index && index < node->size()) {
      node = &(*node)[index];
    } else if (node->is_object() || node->is_null()) {
      node = &(*node)[part];
    } else {
      throw InputError(
          place,
          fmt::format("the study has no part {} there. The items of a list count from 0, as in "
                      "model.laws.0.threshold.",
                      quote(part)));
    }
  }
  *node = std::move(value);
}

// What is set wins over a sweep of the same thing, and over another way of giving the steps.
void Document::drop_rivals(const std::vector<std::string>& path) {
  if (path.size() == 2 && path[0] == "time" &&
      (path[1] == "steps" || path[1] == "step" || path[1] == "grid")) {
    for (const std::string way : {"steps", "step"}) {
      if (way != path[1]) json_["time"].erase(way);
      drop_from_sweep(way);
    }
  } else if (path == std::vector<std::string>{"scheme"}) {
    drop_from_sweep("scheme");
  }
}

void Document::drop_from_sweep(const std::string& name) {
  if (!json_.contains("sweep") || !json_["sweep"].is_object()) return;
  std::erase_if(json_["sweep"].get_ref<json::object_t&>(),
                [&](const auto& axis) { return plain_name(axis.first) == name; });
  if (!json_.contains("zip") || !json_["zip"].is_array()) return;
  for (json& group : json_["zip"]) {
    if (!group.is_array()) continue;
    std::erase_if(group.get_ref<json::array_t&>(), [&](const json& key) {
      return key.is_string() && plain_name(key.get<std::string>()) == name;
    });
  }
}

}  // namespace stiction::study
