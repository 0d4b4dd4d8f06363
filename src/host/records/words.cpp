#include "host/records/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "host/records/numbers.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

// Whether a word that is no number stands for one, as NaN or ***** do, and so starts no closing
// text.
bool stands_for_value(std::string_view word, std::string_view rest_of_line) {
  Cells after;
  split(rest_of_line, ' ', after);
  return (marks_missing_value(word) && word[0] != '#') ||
         (!after.empty() && std::all_of(after.begin(), after.end(), is_number));
}

bool is_text(std::string_view line) {
  constexpr std::size_t most_read = 1'000;
  line = trimmed(line);
  if (line.empty() || is_digit(line[0])) return false;
  std::string spaced(line.substr(0, most_read));
  std::ranges::replace_if(
      spaced, [](char byte) { return byte == ',' || byte == ';' || byte == '"'; }, ' ');
  std::string_view rest = spaced;
  const std::string_view first = next_word(rest);
  return std::ranges::none_of(first, is_digit) && !first.starts_with('#') &&
         !stands_for_value(first, rest) &&
         std::ranges::any_of(spaced, [](unsigned char byte) { return std::isalpha(byte) != 0; });
}

}  // namespace

std::string_view next_word(std::string_view& text) {
  text = trimmed(text);
  std::size_t size = 0;
  while (size < text.size() && text[size] != ' ' && text[size] != '\t') ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

bool append_numbers(std::string_view word, std::vector<double>& values) {
  if (word.find(',') != std::string_view::npos) return false;
  if (const std::optional<double> value = parse_number(word)) {
    values.push_back(*value);
    return true;
  }
  const std::size_t before = values.size();
  for (std::size_t first = 0, i = 1; i <= word.size() && values.size() <= limits::record_rows;
       ++i) {
    if (i < word.size() && (word[i] != '-' || word[i - 1] < '0' || word[i - 1] > '9')) continue;
    const std::string_view piece = word.substr(first, i - first);
    const std::optional<double> value = parse_number(piece);
    if (!value || piece.find('.') == std::string_view::npos) {
      values.resize(before);
      return false;
    }
    values.push_back(*value);
    first = i;
  }
  return true;
}

bool starts_closing_text(Lines lines) {
  if (!is_text(lines.line())) return false;
  while (lines.advance()) {
    const std::string_view line = lines.line();
    const bool is_rule = line.find_first_not_of("-=_ ") == std::string_view::npos;
    if (!is_blank(line) && !is_comment(line) && !is_rule && !is_text(line)) return false;
  }
  return true;
}

Announced announced(double count, std::string_view by, const Place& place) {
  if (count > static_cast<double>(limits::record_rows)) {
    throw InputError(
        place, fmt::format("{} is {}, more than the limit of {} points. Shorten the record, or "
                           "resample it.",
                           by, count, limits::record_rows));
  }
  if (!(count >= 2) || count != std::floor(count)) {
    throw InputError(place, fmt::format("{} is {}, and a record has a whole number of points, two "
                                        "or more. Fetch the record again.",
                                        by, count));
  }
  return {static_cast<std::size_t>(count), by, place};
}

void refuse_count(const Announced& wanted, std::size_t found, std::size_t last_line) {
  throw InputError(
      wanted.place,
      fmt::format("{0} announces {1} points, but the file has {2}, ending on line {3}. "
                  "Fetch the record again, or correct {0}.",
                  wanted.by, wanted.count, found, last_line));
}

std::vector<double> read_announced(Lines lines, const Announced& wanted,
                                   bool (*starts_record)(std::string_view line)) {
  std::vector<double> values;
  values.reserve(std::min(wanted.count, lines.rest().size()));
  std::size_t last_line = lines.number();
  bool is_past_data = false;
  while (!is_past_data && lines.advance()) {
    if (is_comment(lines.line())) continue;
    std::string_view text = lines.line();
    for (std::string_view word; !is_past_data && values.size() <= limits::record_rows &&
                                !(word = next_word(text)).empty();) {
      if (append_numbers(word, values)) {
        last_line = lines.number();
      } else if (values.size() < wanted.count) {
        throw InputError(
            lines.place(),
            fmt::format("{} is not a number, and only {} of the {} points come before it. Correct "
                        "it, or fetch the record again.",
                        quote(word), values.size(), wanted.count));
      } else if (stands_for_value(word, text)) {
        throw InputError(
            lines.place(),
            fmt::format("{0} is not a number, and stands as a value after the {1} points that {2} "
                        "announces. Fetch the record again, or correct it and {2}.",
                        quote(word), wanted.count, wanted.by));
      } else {
        is_past_data = true;
      }
    }
  }
  if (values.size() != wanted.count) refuse_count(wanted, values.size(), last_line);
  for (bool has_line = is_past_data; has_line; has_line = lines.advance()) {
    if (!starts_record(lines.line())) continue;
    throw InputError(lines.place(),
                     "a second record starts here. Give each record a file of its own.");
  }
  return values;
}

}  // namespace stiction::records
