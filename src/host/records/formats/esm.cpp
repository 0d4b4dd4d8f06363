// The Engineering Strong-Motion database: lines of "KEY: value", and then one column.
#include <fmt/core.h>

#include <map>

#include "host/records/formats/formats.hpp"
#include "host/records/headings.hpp"
#include "host/records/words.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

bool starts_esm(std::string_view line) { return begins_with(line, "event_name:"); }

Channel read_esm(Lines& lines) {
  constexpr std::size_t most_keys = 200;
  std::map<std::string, std::pair<std::string_view, Place>> header;
  for (Lines next = lines; header.size() < most_keys && next.advance(); lines = next) {
    const std::size_t colon = next.line().find(':');
    if (is_blank(next.line())) continue;
    if (colon == std::string_view::npos) break;
    header[lowercase(trimmed(next.line().substr(0, colon)))] = {next.line().substr(colon + 1),
                                                                next.place()};
  }
  const auto field = [&](std::string_view key) {
    if (const auto found = header.find(lowercase(key)); found != header.end()) return found->second;
    throw InputError(
        lines.place(),
        fmt::format("the ESM header ends here, and has no {}. Fetch the record again.", key));
  };
  const auto [type, type_place] = field("DATA_TYPE");
  const Record::Quantity quantity = quantity_in(type);
  if (mentions(type, "spectr") || quantity == Record::Quantity::Unstated) {
    throw InputError(type_place,
                     fmt::format("the file holds {}, which is no time history. Give the record's "
                                 "ACC file.",
                                 quote(trimmed(type))));
  }
  const auto [count, count_place] = field("NDATA");
  const auto [step, step_place] = field("SAMPLING_INTERVAL_S");
  const Announced wanted =
      announced(leading_number(count, count_place, "the count"), "NDATA", count_place);
  Record record = evenly_spaced(read_announced(lines, wanted, starts_esm),
                                leading_number(step, step_place, "the spacing"), step_place);
  record.quantity = quantity;
  record.quantity_line = type_place.line;
  record.unit = acceleration_unit(field("UNITS").first);
  while (lines.advance()) {
  }
  return {std::move(record)};
}

}  // namespace

Format esm_format() { return {starts_esm, read_esm}; }

}  // namespace stiction::records
