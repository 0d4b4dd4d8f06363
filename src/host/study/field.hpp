// A value in a study file that knows where it stands, so that every complaint can name the place.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stiction/error.hpp"

namespace stiction::study {

// The accessors throw InputError for a value of another type. The document must outlive the field.
class Field {
 public:
  Field(const nlohmann::json& value, const std::string& file, std::string path)
      : value_(&value), file_(&file), path_(std::move(path)) {}

  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_object() const;

  [[nodiscard]] double number() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::uint64_t count(std::uint64_t least, std::uint64_t most) const;

  // Checks `value`, which this field gave, as a count.
  [[nodiscard]] std::int64_t as_count(double value, std::int64_t least, std::int64_t most) const;

  // The position of this text among `choices`.
  [[nodiscard]] std::size_t choice(const std::vector<std::string>& choices) const;

  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] Field item(std::size_t index) const;     // of a list that is known to have it
  [[nodiscard]] std::vector<Field> one_or_more() const;  // a list's items, or this value alone

  // A list of plain numbers, which may be long.
  [[nodiscard]] std::vector<double> numbers() const;

  // In code-point order.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::optional<Field> find(const std::string& key) const;
  [[nodiscard]] Field at(const std::string& key) const;
  void allow_only(const std::vector<std::string>& allowed) const;

  [[nodiscard]] const nlohmann::json& json() const { return *value_; }
  [[nodiscard]] std::string json_text() const;
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Place place() const { return {*file_, path_}; }

  [[noreturn]] void fail(std::string_view message) const;

  // Shows `source`, which is this field's text or its key, with a mark under the byte `offset`.
  [[noreturn]] void fail_at(std::string_view source, std::size_t offset,
                            std::string_view message) const;

  [[noreturn]] void fail_type(std::string_view wanted) const;

 private:
  [[nodiscard]] std::string path_to(const std::string& key) const;

  const nlohmann::json* value_;
  const std::string* file_;
  std::string path_;
};

}  // namespace stiction::study
