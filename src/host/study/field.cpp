#include "host/study/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host/support/text.hpp"

namespace stiction::study {

bool Field::is_number() const { return value_->is_number(); }
bool Field::is_text() const { return value_->is_string(); }
bool Field::is_list() const { return value_->is_array(); }
bool Field::is_object() const { return value_->is_object(); }

double Field::number() const {
  if (!is_number()) fail_type("a number without quotes");
  return value_->get<double>();
}

const std::string& Field::text() const {
  if (!is_text()) fail_type("text in double quotes");
  return value_->get_ref<const std::string&>();
}

bool Field::flag() const {
  if (!value_->is_boolean()) fail_type("true or false");
  return value_->get<bool>();
}

std::uint64_t Field::count(std::uint64_t least, std::uint64_t most) const {
  const double value = number();
  // Past 2^53 only a number written in full is exact.
  if (value_->is_number_unsigned() ||
      (value >= 0 && value <= 0x1p53 && value == std::floor(value))) {
    const auto whole = value_->get<std::uint64_t>();
    if (whole >= least && whole <= most) return whole;
  }
  fail(fmt::format("{} is not possible here. Give a whole number from {} to the limit of {}.",
                   json_text(), least, most));
}

std::int64_t Field::as_count(double value, std::int64_t least, std::int64_t most) const {
  // An expression such as 0.3/0.1 misses its whole number by rounding.
  const double whole = std::round(value);
  if (!(std::abs(value - whole) <= 1e-13 * whole && whole >= static_cast<double>(least) &&
        whole <= static_cast<double>(most))) {
    fail(fmt::format("{} is not possible here. Give a whole number from {} to the limit of {}.",
                     value, least, most));
  }
  return static_cast<std::int64_t>(whole);
}

std::size_t Field::choice(const std::vector<std::string>& choices) const {
  const auto found = std::find(choices.begin(), choices.end(), lowercase(text()));
  if (found == choices.end()) {
    fail(fmt::format("{} is not a choice here. {}", quote(text()), suggestion(text(), choices)));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

std::vector<Field> Field::items() const {
  if (!is_list()) fail_type("a list in [ ]");
  std::vector<Field> fields;
  for (std::size_t i = 0; i < value_->size(); ++i) fields.push_back(item(i));
  return fields;
}

Field Field::item(std::size_t index) const {
  return {value_->at(index), *file_, fmt::format("{}[{}]", path_, index)};
}

std::vector<Field> Field::one_or_more() const {
  if (!is_list()) return {*this};
  if (value_->empty()) fail("the list is empty. Give at least one item.");
  return items();
}

std::vector<double> Field::numbers() const {
  if (!is_list()) fail_type("a list of numbers in [ ]");
  std::vector<double> values;
  for (const nlohmann::json& own : *value_) {
    values.push_back(own.is_number() ? own.get<double>() : item(values.size()).number());
  }
  return values;
}

std::vector<std::string> Field::keys() const {
  if (!is_object()) fail_type("an object in { }");
  std::vector<std::string> names;
  for (const auto& item : value_->items()) names.push_back(item.key());
  return names;
}

std::string Field::path_to(const std::string& key) const {
  return (path_.empty() ? "" : path_ + ".") + printable(key);
}

std::optional<Field> Field::find(const std::string& key) const {
  if (!is_object()) fail_type("an object in { }");
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return Field(*found, *file_, path_to(key));
}

Field Field::at(const std::string& key) const {
  if (auto field = find(key)) return *std::move(field);
  fail(fmt::format("the key {} is missing. Add it.", quote(key)));
}

void Field::allow_only(const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (std::find(allowed.begin(), allowed.end(), key) == allowed.end()) {
      at(key).fail(fmt::format("unknown key {}. {}", quote(key), suggestion(key, allowed)));
    }
  }
}

std::string Field::json_text() const { return value_->dump(); }

void Field::fail(std::string_view message) const {
  throw InputError(place(), std::string(message));
}

void Field::fail_at(std::string_view source, std::size_t offset, std::string_view message) const {
  constexpr std::size_t context = 50;
  const std::size_t column = character_count(source.substr(0, offset));
  const std::size_t shown_before = std::min(column, context);
  while (character_count(source.substr(0, offset)) > shown_before ||
         (offset > 0 && character_count(source.substr(0, 1)) == 0)) {
    const std::size_t cut = offset > 4 * context ? offset - 4 * context : 1;
    source.remove_prefix(cut);
    offset -= cut;
  }
  throw InputError({.file = *file_, .key = path_, .column = column + 1},
                   fmt::format("{}\n    {}\n    {}^", message, printable(source, 2 * context),
                               std::string(character_count(source.substr(0, offset)), ' ')));
}

void Field::fail_type(std::string_view wanted) const {
  const std::string found = is_object() ? "an object"
                            : is_list() ? "a list"
                                        : printable(json_text());
  fail(fmt::format("{} is of the wrong type. Write {}.", found, wanted));
}

}  // namespace stiction::study
