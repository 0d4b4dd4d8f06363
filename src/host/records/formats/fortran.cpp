#include "host/records/formats/fortran.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "host/records/numbers.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

constexpr std::size_t widest_field = 40;

// A number ends where its field does, so one that ends sooner has been cut.
void append_fields(const Lines& lines, FieldFormat format, std::vector<double>& values) {
  std::string_view rest = lines.line();
  for (std::size_t i = 0; !trimmed(rest).empty(); ++i) {
    const std::string_view field = rest.substr(0, format.width);
    const std::optional<double> value = parse_number(trimmed(field));
    if (!value || i == format.per_line || field.size() < format.width) {
      throw InputError(lines.place(),
                       fmt::format("field {}, {}, is not one of {} numbers that are {} characters "
                                   "wide. The file is damaged: fetch the record again.",
                                   i + 1, quote(field), format.per_line, format.width));
    }
    values.push_back(*value);
    rest.remove_prefix(field.size());
  }
}

// The announcement of a block may start with a number too. A row's only letters are exponents'.
bool is_row(std::string_view line) {
  const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0; };
  const auto are_letters = [&](char byte, char next) { return is_letter(byte) && is_letter(next); };
  return std::ranges::adjacent_find(line, are_letters) == line.end() && !line.starts_with("/&");
}

// Some programs fill the last row with zeros.
void drop_padding(std::vector<double>& values, std::size_t count, FieldFormat format) {
  const std::size_t filled = (count + format.per_line - 1) / format.per_line * format.per_line;
  if (values.size() != filled) return;
  while (values.size() > count && values.back() == 0) values.pop_back();
}

}  // namespace

std::optional<FieldFormat> field_format_in(std::string_view line) {
  const std::size_t open = line.rfind('(');
  if (open == std::string_view::npos) return std::nullopt;
  const char* end = line.data() + line.size();
  FieldFormat format{1, 0};
  const char* letter = std::from_chars(line.data() + open + 1, end, format.per_line).ptr;
  if (letter == end || std::string_view("IFEGifeg").find(*letter) == std::string_view::npos)
    return std::nullopt;
  std::from_chars(letter + 1, end, format.width);
  const bool is_sound = format.per_line >= 1 && format.per_line <= limits::record_columns &&
                        format.width >= 1 && format.width <= widest_field;
  return is_sound ? std::optional(format) : std::nullopt;
}

std::vector<double> read_rows(Lines& lines, std::size_t count, FieldFormat format,
                              std::string_view what) {
  std::vector<double> values;
  while (values.size() < count) {
    const std::size_t expected = std::min(values.size() + format.per_line, count);
    const bool has_row = lines.advance() && is_row(lines.line());
    if (has_row && is_blank(lines.line())) continue;
    if (has_row) append_fields(lines, format, values);
    drop_padding(values, count, format);
    if (values.size() == expected) continue;
    throw InputError(lines.place(),
                     fmt::format("there should be {} {}, but the rows up to here hold {}. The file "
                                 "is short or damaged: fetch the record again.",
                                 count, what, values.size()));
  }
  return values;
}

std::vector<double> read_block(Lines& lines, const Announced& wanted, FieldFormat format) {
  std::vector<double> values;
  for (Lines next = lines;
       values.size() <= limits::record_rows && next.advance() && is_row(next.line());
       lines = next) {
    append_fields(next, format, values);
  }
  drop_padding(values, wanted.count, format);
  if (values.size() != wanted.count) refuse_count(wanted, values.size(), lines.number());
  return values;
}

}  // namespace stiction::records
