#include "host/study/added_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/expr/tokens.hpp"
#include "host/study/inputs.hpp"
#include "host/support/text.hpp"

namespace stiction::study {
namespace {

// An indexed name such as g[i] may stand for g1.
bool text_names(std::string_view text, std::string_view name) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<std::size_t>(expr::name_length(text), 1));
    text.remove_prefix(word.size());
    const bool is_stem = name.size() > word.size() && name.starts_with(word) &&
                         is_digit(name[word.size()]) && text.starts_with('[');
    if (word == name || is_stem) return true;
  }
  return false;
}

// The text is searched, and not the model, since no one command reads all of a study.
bool value_names(const nlohmann::json& value, const std::string& name) {
  if (value.is_string()) return text_names(value.get_ref<const std::string&>(), name);
  if (!value.is_structured()) return false;
  // A record's file and column are often called after it.
  const bool is_record = value.contains("file");
  for (auto part = value.begin(); part != value.end(); ++part) {
    if (is_record && (part.key() == "file" || part.key() == "column")) continue;
    if (value_names(*part, name)) return true;
  }
  return false;
}

}  // namespace

void require_added_inputs_used(const Document& document, const Reading& reading) {
  const Field root = document.root();
  for (const std::string& name : document.added_inputs()) {
    const Field model = root.at("model");
    const auto inputs = model.find("inputs");
    if (!inputs || !inputs->find(name) || value_names(root.json(), name)) continue;
    std::vector<std::string> others = inputs->keys();
    std::erase(others, name);
    // A spectrum takes a lone input without naming it.
    if (others.empty() && (reading.read_own_model != nullptr || has_only_inputs(root))) continue;
    inputs->at(name).fail(fmt::format(
        "set_record added the input {}, but nothing in the study uses it. {}", quote(name),
        others.empty() ? "Give it the name that the equations use, or add it to them."
                       : suggestion(name, others)));
  }
}

}  // namespace stiction::study
