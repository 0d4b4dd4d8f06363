// The USGS's SMC format: 11 lines of text, 48 integers, 50 reals, comments, and the values.
#include <fmt/core.h>

#include "host/records/formats/formats.hpp"
#include "host/records/formats/fortran.hpp"

namespace stiction::records {
namespace {

bool starts_smc(std::string_view line) {
  return begins_with(line, "1 uncorrected accelerogram") ||
         begins_with(line, "2 corrected accelerogram") || begins_with(line, "3 velocity") ||
         begins_with(line, "4 displacement");
}

Channel read_smc(Lines& lines) {
  constexpr int text_lines = 11;
  constexpr double unknown = 1e38;
  const char kind = trimmed(lines.line())[0];
  const Place first = lines.place();
  for (int i = 1; i < text_lines; ++i) require_line(lines, "the header's integers");
  const std::vector<double> integers = read_rows(lines, 48, {8, 10}, "integers in the header");
  Place count_place = lines.place();
  count_place.line -= 3;
  const std::vector<double> reals = read_rows(lines, 50, {5, 15}, "reals in the header");
  Place rate_place = lines.place();
  rate_place.line -= 9;
  const double comments = integers[15];
  const double hertz = reals[1];
  if (hertz > unknown) {
    throw InputError(rate_place,
                     "the header gives no sampling rate, so the samples are unevenly spaced. Give "
                     "the corrected record.");
  }
  for (std::size_t i = 0; static_cast<double>(i) < comments; ++i) require_line(lines, "the data");

  const FieldFormat format = integers[46] == 8 ? FieldFormat{5, 14} : FieldFormat{8, 10};
  Record record =
      evenly_spaced(read_block(lines, announced(integers[16], "integer 17", count_place), format),
                    1 / hertz, rate_place);
  record.quantity_line = first.line;
  if (kind > '2') {
    record.quantity = kind == '3' ? Record::Quantity::Velocity : Record::Quantity::Displacement;
  } else {
    record.unit = "cm/s^2";
  }
  if (kind == '1') warn_of_no_correction(first, record);
  return {std::move(record), fmt::format("from line {}", first.line)};
}

}  // namespace

Format smc_format() { return {starts_smc, read_smc}; }

}  // namespace stiction::records
