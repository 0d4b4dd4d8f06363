// GeoNet's Volume 2: for each channel 16 lines of text, 40 integers and 60 reals, and then
// accelerations, velocities and displacements.
#include "host/records/formats/formats.hpp"
#include "host/records/formats/fortran.hpp"

namespace stiction::records {
namespace {

bool starts_geonet(std::string_view line) {
  return begins_with(line, "corrected accelerogram") && mentions(line, "gns science");
}

Channel read_geonet(Lines& lines) {
  constexpr int text_lines = 16;
  constexpr FieldFormat format{10, 8};
  std::string label;
  for (int i = 1; i < text_lines; ++i) {
    require_line(lines, "the header's integers");
    if (std::string_view rest = lines.line(); begins_with(next_word(rest), "component"))
      label = next_word(rest);
  }
  const std::vector<double> integers = read_rows(lines, 40, format, "integers in the header");
  const Place counts_place = lines.place();
  const std::vector<double> reals = read_rows(lines, 60, format, "reals in the header");
  Place step_place = lines.place();
  step_place.line -= 3;
  const auto block = [&](double count, std::string_view what) {
    return read_rows(lines, announced(count, "a count", counts_place).count, format, what);
  };
  Record record = evenly_spaced(block(integers[33], "accelerations"), reals[25], step_place);
  record.unit = "mm/s^2";
  if (integers[34] != 0) block(integers[34], "velocities");
  if (integers[35] != 0) block(integers[35], "displacements");
  return {std::move(record), label};
}

}  // namespace

Format geonet_format() { return {starts_geonet, read_geonet}; }

}  // namespace stiction::records
