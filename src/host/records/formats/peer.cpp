// PEER's strong-motion files: a few lines of text, the count and the step, and then the values.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/records/formats/formats.hpp"
#include "host/records/headings.hpp"
#include "host/records/numbers.hpp"
#include "host/records/words.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::records {
namespace {

constexpr std::size_t most_header_lines = 32;
constexpr std::size_t longest_header_line = 1'000;

struct Sampling {
  Announced points;
  double step;
};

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
  if (points < 2 || points != std::floor(points) || step <= 0 || !std::isfinite(points * step)) {
    throw InputError(
        lines.place(),
        fmt::format("{} does not give a whole NPTS of 2 or more and a positive DT. Write it as in "
                    "\"NPTS= 4096, DT= 0.01 SEC\".",
                    quote(trimmed(lines.line()))));
  }
  return {announced(points, "NPTS", lines.place()), step};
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

}  // namespace

std::optional<Record> read_peer(const Lines& start, bool is_named_so) {
  Record record;
  Lines lines = start;
  while (lines.advance() && lines.number() <= most_header_lines) {
    if (!gives_sampling(lines.line())) {
      // The line just above the count names the quantity. Those before it name places.
      if (is_blank(lines.line())) continue;
      record.quantity = quantity_in(lines.line());
      record.unit = acceleration_unit(lines.line());
      record.quantity_line = record.quantity == Record::Quantity::Unstated ? 0 : lines.number();
      continue;
    }
    if (!is_named_so && !values_follow(lines)) break;
    const auto [points, step] = read_sampling(lines);
    record.values = read_announced(lines, points, gives_sampling);
    record.times = even_times(points.count, step, lines.place());
    return record;
  }
  if (!is_named_so) return std::nullopt;
  throw InputError(
      start.file(),
      "a PEER file has a line such as \"NPTS= 4096, DT= 0.01 SEC\" above its values, and this has "
      "none. Restore it, or end the name in .txt if this is a table.");
}

}  // namespace stiction::records
