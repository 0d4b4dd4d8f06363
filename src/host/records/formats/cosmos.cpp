// COSMOS 1.20: text, then blocks of integers, reals, comments and data, each announced by a line.
#include <fmt/core.h>

#include <algorithm>

#include "host/records/formats/formats.hpp"
#include "host/records/formats/fortran.hpp"
#include "host/records/headings.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

bool starts_cosmos(std::string_view line) {
  return mentions(line, "(format v01.") && mentions(line, "text lines)");
}

std::vector<double> read_cosmos_block(Lines& lines, std::string_view what, std::size_t fewest) {
  require_line(lines, what);
  const Announced wanted =
      announced(leading_number(lines.line(), lines.place(), fmt::format("the count of {}", what)),
                "this line", lines.place());
  const std::optional<FieldFormat> format = field_format_in(lines.line());
  if (!format || wanted.count < fewest) {
    throw InputError(lines.place(),
                     fmt::format("this should announce {} or more of {}, with a format such as "
                                 "(8F10.5). Fetch the record again.",
                                 fewest, what));
  }
  return read_block(lines, wanted, *format);
}

void skip_counted_lines(Lines& lines, double count, std::string_view before) {
  for (std::size_t i = 0; static_cast<double>(i) < count; ++i) require_line(lines, before);
}

Channel read_cosmos(Lines& lines) {
  using Quantity = Record::Quantity;
  const Lines first = lines;
  const std::string title = lowercase(lines.line());
  const double text_lines = leading_number(
      title.substr(std::min(title.rfind("with ") + 5, title.size())), first.place(), "a count");
  skip_counted_lines(lines, text_lines - 1, "the integers");
  const std::vector<double> integers = read_cosmos_block(lines, "the integers", 14);
  Place reals_place = lines.place();
  ++reals_place.line;
  const std::vector<double> reals = read_cosmos_block(lines, "the reals", 62);
  require_line(lines, "the comments");
  skip_counted_lines(lines, leading_number(lines.line(), lines.place(), "the count of comments"),
                     "the data");
  Lines announcement = lines;
  announcement.advance();
  const double kind = integers[1];
  if (integers[0] > 2 || kind < 1 || kind > 4 || mentions(announcement.line(), "counts")) {
    throw InputError(first.place(),
                     "this is not a processed time history, but raw counts or a spectrum. Give the "
                     "V2c file of accelerations.");
  }
  const double milliseconds = reals[61];
  Record record =
      evenly_spaced(read_cosmos_block(lines, "the data", 2), milliseconds / 1000, reals_place);
  record.quantity = kind == 1   ? Quantity::Acceleration
                    : kind == 2 ? Quantity::Velocity
                                : Quantity::Displacement;
  record.quantity_line = first.number();
  record.unit = acceleration_unit(announcement.line());
  if (integers[0] < 2) warn_of_no_correction(first.place(), record);
  require_line(lines, "\"End-of-data\"");
  std::string_view label = trimmed(lines.line());
  if (!begins_with(label, "end-of-data")) {
    throw InputError(lines.place(), "this should be \"End-of-data\". Fetch the record again.");
  }
  for (int i = 0; i < 2; ++i) next_word(label);
  return {std::move(record), std::string(trimmed(label))};
}

}  // namespace

Format cosmos_format() { return {starts_cosmos, read_cosmos}; }

}  // namespace stiction::records
