// K-NET and KiK-net: 17 lines of named values, and then the digitiser's counts.
#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "host/records/formats/formats.hpp"
#include "host/records/words.hpp"

namespace stiction::records {
namespace {

constexpr std::size_t knet_header_lines = 17;
constexpr std::size_t knet_name_width = 18;

// With a date, so that no table's heading is taken for it.
bool starts_knet(std::string_view line) {
  return begins_with(line, "origin time ") && mentions(line, "/") && !mentions(line, ",");
}

struct KnetField {
  std::string_view text;
  Place place;
};

std::optional<KnetField> find_knet_field(Lines lines, std::string_view name) {
  for (std::size_t i = 1; i < knet_header_lines && lines.advance(); ++i) {
    if (!begins_with(lines.line(), name)) continue;
    return KnetField{lines.line().substr(std::min(knet_name_width, lines.line().size())),
                     lines.place()};
  }
  return std::nullopt;
}

// A count that has lost its last digits is far from the others, as they all share an offset.
void require_stated_peak(const std::vector<double>& values, const KnetField& stated) {
  const double limit = leading_number(stated.text, stated.place, "the peak");
  for (const double value : values) {
    if (std::abs(value) <= 1.05 * limit + 0.001) continue;
    throw InputError(stated.place,
                     fmt::format("the header gives a peak of {}, but the counts reach {:.4g}. "
                                 "Fetch the record again.",
                                 limit, std::abs(value)));
  }
}

KnetField knet_field(const Lines& lines, std::string_view name) {
  if (const std::optional<KnetField> field = find_knet_field(lines, name)) return *field;
  throw InputError(lines.place(), "the K-NET header that starts here has no \"" +
                                      std::string(name) + "\". Fetch the record again.");
}

// Such as 3920(gal)/6182761.
double gals_per_count(const KnetField& scale) {
  const std::string_view divisor = scale.text.substr(scale.text.find('/') + 1);
  const double factor = leading_number(scale.text, scale.place, "the scale factor") /
                        leading_number(divisor, scale.place, "its divisor");
  if (mentions(scale.text, "(gal)/") && factor > 0 && factor < 1e100) return factor;
  throw InputError(scale.place,
                   "the scale factor is not a fraction such as 3920(gal)/6182761. Fetch the record "
                   "again.");
}

Channel read_knet(Lines& lines) {
  const KnetField rate = knet_field(lines, "sampling freq");
  const KnetField duration = knet_field(lines, "duration time");
  const std::optional<KnetField> peak = find_knet_field(lines, "max. acc.");
  const double factor = gals_per_count(knet_field(lines, "scale factor"));
  const double hertz = leading_number(rate.text, rate.place, "the sampling frequency");
  const double seconds = leading_number(duration.text, duration.place, "the duration");
  for (std::size_t i = 1; i < knet_header_lines; ++i) require_line(lines, "the header's end");

  std::vector<double> values = read_announced(
      lines, announced(std::round(hertz * seconds), "the duration", duration.place), starts_knet);
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) {
    value = (value - mean) * factor;
    if (!std::isfinite(value))
      throw InputError(lines.file(), "the counts overflow. Fetch the record again.");
  }
  if (peak) require_stated_peak(values, *peak);
  while (lines.advance()) {
  }
  Record record = evenly_spaced(std::move(values), 1 / hertz, rate.place);
  record.unit = "cm/s^2";
  return {std::move(record)};
}

}  // namespace

Format knet_format() { return {starts_knet, read_knet}; }

}  // namespace stiction::records
