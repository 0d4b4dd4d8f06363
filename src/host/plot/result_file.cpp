#include "host/plot/result_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/model/study.hpp"
#include "host/result/text_table.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::plotting {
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

bool has_outline(const Json& result) {
  const auto has = [](const Json& object, const char* key, Json::value_t type) {
    return object.contains(key) && object.at(key).type() == type;
  };
  return has(result, "command", Json::value_t::string) &&
         has(result, "results", Json::value_t::array) && !result.at("results").empty() &&
         std::all_of(
             result.at("results").begin(), result.at("results").end(), [&](const Json& entry) {
               return entry.is_object() &&
                      (!entry.contains("point") || has(entry, "point", Json::value_t::object));
             });
}

}  // namespace

Json read_result(const std::filesystem::path& file) {
  const std::string text = read_file(file, limits::file_bytes);
  Json result = is_within_limits(text) ? Json::parse(text, nullptr, false) : Json();
  if (!result.contains("format") || !has_outline(result)) {
    throw InputError(fmt::format(
        "{}: this is not a whole result file. Plot what a command wrote with -o FILE.json or "
        "--save-paths. A study must be run first: stiction run STUDY -o result.json",
        file.string()));
  }
  if (result.at("format") != model::result_format) {
    throw InputError(file.string() + ": " +
                     model::unknown_format(spelled_out(result.at("format"))));
  }
  for (Json& entry : result.at("results")) entry.emplace("point", Json::object());
  return result;
}

double real(const Json& value) { return value.is_null() ? std::nan("") : value.get<double>(); }

std::vector<double> reals(const Json& list) {
  std::vector<double> values;
  for (const Json& value : list.get_ref<const Json::array_t&>()) values.push_back(real(value));
  return values;
}

std::vector<double> reals(const Json& list, std::size_t count) {
  if (list.size() != count) {
    throw InputError(fmt::format(
        "the result is damaged: a list has {} items where {} belong. Run the study again.",
        list.size(), count));
  }
  return reals(list);
}

std::vector<double> reals_if_any(const Json& object, const std::string& key, std::size_t count) {
  return object.contains(key) ? reals(object.at(key), count) : std::vector(count, std::nan(""));
}

std::string spelled_out(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float() || value.is_null()) return result::rounded(number(value));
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
