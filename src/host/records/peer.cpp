#include "host/records/peer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/records/headings.hpp"
#include "host/records/numbers.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::records {
namespace {

constexpr std::size_t most_header_lines = 32;
constexpr std::size_t longest_header_line = 1'000;

struct Sampling {
  std::size_t points;
  double step;
};

// Takes the first word off `text`.
std::string_view next_word(std::string_view& text) {
  text = trimmed(text);
  std::size_t size = 0;
  while (size < text.size() && text[size] != ' ' && text[size] != '\t') ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

bool gives_sampling(std::string_view line) {
  const std::string lower = lowercase(line.substr(0, longest_header_line));
  return lower.find("npts") != std::string::npos && lower.find("dt") != std::string::npos;
}

// Only the word after DT and its number can be its unit: a later "min" is the least value.
std::string other_step_unit(std::string_view text) {
  text.remove_prefix(text.find("dt") + 2);
  const std::string_view word = next_word(text);
  return other_time_unit(is_number(word) ? next_word(text) : word);
}

// Either "NPTS= 4096, DT= .0100 SEC" or "4096 0.0100 NPTS, DT".
Sampling read_sampling(const Lines& lines) {
  std::string text = lowercase(lines.line().substr(0, longest_header_line));
  std::replace_if(
      text.begin(), text.end(), [](char byte) { return byte == ',' || byte == '=' || byte == ':'; },
      ' ');
  std::string_view points_text = text;
  std::string_view step_text = text;
  if (!is_number(next_word(step_text))) {
    points_text.remove_prefix(text.find("npts") + 4);
    step_text = std::string_view(text).substr(text.find("dt") + 2);
  }
  if (const std::string unit = other_step_unit(text); !unit.empty()) {
    throw InputError(
        lines.place(),
        fmt::format(
            "DT is given in {}, but a PEER file's is in seconds. Write it as in \"DT= 0.005 SEC\".",
            unit));
  }
  step_text = step_text.substr(0, step_text.find('s'));
  const double points = parse_number(next_word(points_text)).value_or(0);
  const double step = parse_number(next_word(step_text)).value_or(0);
  if (points > static_cast<double>(limits::record_rows)) {
    throw InputError(
        lines.place(),
        fmt::format(
            "NPTS is {}, more than the limit of {} points. Shorten the record, or resample it.",
            points, limits::record_rows));
  }
  if (points < 2 || points != std::floor(points) || step <= 0 || !std::isfinite(points * step)) {
    throw InputError(
        lines.place(),
        fmt::format("{} does not give a whole NPTS of 2 or more and a positive DT. Write it as in "
                    "\"NPTS= 4096, DT= 0.01 SEC\".",
                    quote(trimmed(lines.line()))));
  }
  return {static_cast<std::size_t>(points), step};
}

// A table may have NPTS and DT in its title. Headings or two columns then follow.
bool values_follow(Lines lines) {
  while (lines.advance() && is_blank(lines.line())) {
  }
  Cells cells;
  split(lines.line(), ' ', cells);
  return cells.size() != 2 && lines.line().find_first_of(",;") == std::string_view::npos &&
         std::all_of(cells.begin(), cells.end(), is_number);
}

// Values that fill their fields run together, as in -.1234E-02-.2345E-02.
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

// Whether a word that is no number stands for one, as NaN or ***** do, and so starts no closing
// text.
bool stands_for_value(std::string_view word, std::string_view rest_of_line) {
  Cells after;
  split(rest_of_line, ' ', after);
  return (marks_missing_value(word) && word[0] != '#') ||
         (!after.empty() && std::all_of(after.begin(), after.end(), is_number));
}

void require_no_second_record(Lines lines) {
  do {
    if (gives_sampling(lines.line())) {
      throw InputError(lines.place(),
                       "a second record starts here. Give each record a file of its own.");
    }
  } while (lines.advance());
}

std::vector<double> read_values(const Lines& header, std::size_t points) {
  std::vector<double> values;
  values.reserve(std::min(points, header.rest().size()));
  Lines lines = header;
  std::size_t last_line = header.number();
  bool is_past_data = false;
  while (!is_past_data && lines.advance()) {
    if (is_comment(lines.line())) continue;
    std::string_view text = lines.line();
    for (std::string_view word; !is_past_data && values.size() <= limits::record_rows &&
                                !(word = next_word(text)).empty();) {
      if (append_numbers(word, values)) {
        last_line = lines.number();
      } else if (values.size() >= points) {
        if (stands_for_value(word, text)) {
          throw InputError(
              lines.place(),
              fmt::format("{} is not a number, and stands as a value after the {} points that NPTS "
                          "announces. Fetch the record again, or correct it and NPTS.",
                          quote(word), points));
        }
        is_past_data = true;
      } else {
        throw InputError(
            lines.place(),
            fmt::format("{} is not a number, and only {} of the {} points come before it. Correct "
                        "it, or fetch the record again.",
                        quote(word), values.size(), points));
      }
    }
  }
  if (values.size() != points) {
    throw InputError(
        header.place(),
        fmt::format("NPTS announces {} points, but the file has {}, ending on line {}. Fetch the "
                    "record again, or correct NPTS.",
                    points, values.size(), last_line));
  }
  if (is_past_data) require_no_second_record(lines);
  return values;
}

}  // namespace

std::optional<Record> read_peer(const Lines& start, bool is_named_so) {
  Record record;
  Lines lines = start;
  while (lines.advance() && lines.number() <= most_header_lines) {
    if (!gives_sampling(lines.line())) {
      // The line just above the count names the quantity. Those before it name places.
      if (is_blank(lines.line())) continue;
      record.quantity = quantity_in(lines.line());
      record.is_in_g = names_unit_g(lines.line());
      record.quantity_line = record.quantity == Record::Quantity::Unstated ? 0 : lines.number();
      continue;
    }
    if (!is_named_so && !values_follow(lines)) break;
    const auto [points, step] = read_sampling(lines);
    record.values = read_values(lines, points);
    record.times.reserve(points);
    for (std::size_t i = 0; i < points; ++i) record.times.push_back(static_cast<double>(i) * step);
    return record;
  }
  if (!is_named_so) return std::nullopt;
  throw InputError(
      start.file(),
      "a PEER file has a line such as \"NPTS= 4096, DT= 0.01 SEC\" above its values, and this has "
      "none. Restore it, or end the name in .txt if this is a table.");
}

}  // namespace stiction::records
