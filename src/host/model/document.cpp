#include "host/model/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>

#include "host/model/study.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::model {
namespace {

using nlohmann::json;

// Watches the parser for repeated keys and for sizes past the limits, and has it drop the bulk of a
// result file.
class Inspector {
 public:
  explicit Inspector(const std::string& name) : name_(&name) {}

  bool operator()(int depth, json::parse_event_t event, json& parsed) {
    using Event = json::parse_event_t;
    if (depth > limits::json_depth) {
      refuse(fmt::format("lists and objects are nested more than {} deep", limits::json_depth));
    }
    if (event == Event::key && depth == 1) skipping_ = false;
    if (skipping_ && depth > 0) return false;
    if (++values_ > limits::json_values) {
      refuse(fmt::format("there are more values than the limit of {}", limits::json_values));
    }
    const auto level = static_cast<std::size_t>(depth);
    if (event == Event::object_start) {
      if (++objects_ > limits::json_objects) {
        refuse(fmt::format("there are more objects than the limit of {}", limits::json_objects));
      }
      open_.resize(level);
      open_.emplace_back();
    } else if (event == Event::array_start) {
      open_.resize(level);
    } else if (event == Event::key) {
      open_.resize(level);
      return enter(parsed.get<std::string>());
    }
    return true;
  }

 private:
  struct Object {
    std::set<std::string> keys;
    std::string current;
  };

  bool enter(const std::string& key) {
    open_.back().current = key;
    if (!open_.back().keys.insert(key).second) {
      std::string path;
      for (const Object& object : open_) {
        if (!path.empty() && !object.current.empty()) path += '.';
        path += printable(object.current);
      }
      throw InputError(fmt::format("{}: {}: the key {} is repeated. Keep one of them.", *name_,
                                   path, quote(key)));
    }
    skipping_ = open_.size() == 1 && key == "results";
    return !skipping_;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(
        fmt::format("{}: {}. Make the study smaller; indices write a large model in a few lines.",
                    *name_, cause));
  }

  const std::string* name_;
  std::vector<Object> open_;
  std::size_t values_ = 0;
  std::size_t objects_ = 0;
  bool skipping_ = false;
};

json parse(std::string_view text, const std::string& name) {
  try {
    return json::parse(text, Inspector(name), true, true);
  } catch (const json::exception& error) {
    const std::string_view what = error.what();
    throw InputError(
        fmt::format("{}: this is not valid JSON: {}. Save it as UTF-8, with straight double "
                    "quotes, a point in decimal "
                    "numbers, and commas between items but none after the last.",
                    name, printable(what.substr(what.find(']') + 2), 240)));
  }
}

std::vector<std::string> split_at_dots(const std::string& key) {
  std::vector<std::string> parts;
  std::istringstream stream(key);
  for (std::string part; std::getline(stream, part, '.');) parts.push_back(part);
  return parts;
}

}  // namespace

Document::Document(std::string_view text, std::string name)
    : name_(std::move(name)), json_(parse(text, name_)) {
  if (!json_.is_object()) {
    root().fail_type("a study as one object in { }; \"stiction example\" lists some");
  }
  if (json_.contains("format") && json_.contains("record")) {
    root().fail(
        "this is the result of a record, and holds no study. To run an identified model, make its "
        "\"model\" that of a study.");
  }
  if (!json_.contains("format") || !json_.contains("study")) return;
  const Field format = root().at("format");
  if (format.number() != result_format) {
    format.fail(fmt::format(
        "this result has format {}, but this version reads format {}. Use a newer stiction.",
        format.number(), result_format));
  }
  if (!json_["study"].is_object()) root().at("study").fail_type("an object in { }");
  if (const auto inputs = root().find("input_files")) {
    for (const std::string& file : inputs->keys()) {
      provenances_[file] = {inputs->at(file).at("path").text(), inputs->at(file).at("hash").text()};
    }
  }
  json_ = json(json_["study"]);
}

void Document::set(const std::string& key, const std::string& value) {
  const std::string source = fmt::format("{}: --set {}", name_, printable(key));
  json parsed = json::accept(value) ? parse(value, source) : json(value);
  try {
    static_cast<void>(json{key, parsed}.dump());
  } catch (const json::type_error&) {
    throw InputError(
        fmt::format("{}: --set: the text is not UTF-8. Set the terminal to UTF-8.", name_));
  }

  std::vector<std::string> known;
  if (const auto model = root().find("model")) {
    if (const auto parameters = model->find("parameters")) known = parameters->keys();
  }
  const auto is_known = [&](const std::string& name) {
    return std::find(known.begin(), known.end(), name) != known.end();
  };
  std::vector<std::string> path = is_known(key)
                                      ? std::vector<std::string>{"model", "parameters", key}
                                      : split_at_dots(key.starts_with('.') ? key.substr(1) : key);
  const bool is_parameter = path.size() == 3 && path[0] == "model" && path[1] == "parameters";
  if (!is_parameter) known.insert(known.end(), study_keys().begin(), study_keys().end());
  if (path.empty() || ((is_parameter || path.size() == 1) && !is_known(path.back()))) {
    throw InputError(
        fmt::format("{}: the study has no such parameter. {} A key inside the study is dotted, as "
                    "in time.steps.",
                    source, suggestion(path.empty() ? key : path.back(), known)));
  }
  if (path.size() > static_cast<std::size_t>(limits::json_depth)) {
    throw InputError(source + ": the key is nested too deep. Check its dots.");
  }
  set_path(path, std::move(parsed), source);
  drop_rivals(path);
}

void Document::set_path(const std::vector<std::string>& path, json value, const std::string& key) {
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
          fmt::format("{}: the study has no part {} there. The items of a list count from 0, as in "
                      "model.laws.0.threshold.",
                      key, quote(part)));
    }
  }
  *node = std::move(value);
}

// What is set wins over a sweep of the same thing, and over another way of giving the steps.
void Document::drop_rivals(const std::vector<std::string>& path) {
  std::vector<std::string> rivals;
  if (path.size() == 2 && path[0] == "time" && (path[1] == "steps" || path[1] == "step")) {
    rivals = {"steps", "step"};
    json_["time"].erase(path[1] == "steps" ? "step" : "steps");
  } else if (path == std::vector<std::string>{"scheme"} ||
             (path.size() == 3 && path[1] == "parameters")) {
    rivals = {path.back()};
  }
  if (!json_.contains("sweep") || !json_["sweep"].is_object()) return;
  for (const std::string& rival : rivals) json_["sweep"].erase(rival);
}

}  // namespace stiction::model
