// The California program's Volume 2: for each channel a header, then accelerations, velocities and
// displacements, and a line that starts with /&.
#include <algorithm>

#include "host/records/formats/formats.hpp"
#include "host/records/formats/fortran.hpp"
#include "host/records/headings.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

bool starts_csmip(std::string_view line) {
  return begins_with(line, "corrected accelerogram") && mentions(line, "chan");
}

// Of "CHAN  1:  90 DEG     FROM", the direction.
std::string direction_in(std::string_view line) {
  std::string_view rest = line.substr(line.rfind(':') + 1);
  std::string words;
  for (std::string_view word; !(word = next_word(rest)).empty() && lowercase(word) != "from";)
    words.append(words.empty() ? "" : " ").append(word);
  return words;
}

Channel read_csmip(Lines& lines) {
  constexpr std::string_view before_step = "spaced at";
  const std::string label = direction_in(lines.line());
  while (!mentions(lines.line(), "points of accel data")) {
    require_line(lines, "a line with \"points of accel data\"");
    if (lines.line().starts_with("/&") || starts_csmip(lines.line()))
      throw InputError(lines.place(), "a channel ends here with no data. Fetch the record again.");
  }
  const Place place = lines.place();
  const std::string line = lowercase(lines.line());
  const std::size_t spaced = std::min(line.find(before_step), line.size() - before_step.size());
  const double step =
      leading_number(line.substr(spaced + before_step.size()), place, "the spacing");
  const Announced wanted = announced(leading_number(line, place, "the count"), "this line", place);
  Record record = evenly_spaced(
      read_block(lines, wanted, field_format_in(line).value_or(FieldFormat{8, 10})), step, place);
  record.unit = acceleration_unit(line);
  if (record.unit.empty()) record.unit = "cm/s^2";
  while (!lines.line().starts_with("/&")) {
    require_line(lines, "the channel's last line, which starts with /&");
    if (starts_csmip(lines.line())) {
      throw InputError(lines.place(),
                       "a channel starts before the last has ended. Fetch the record again.");
    }
  }
  return {std::move(record), label};
}

}  // namespace

Format csmip_format() { return {starts_csmip, read_csmip}; }

}  // namespace stiction::records
