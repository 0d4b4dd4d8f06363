#include "host/records/formats/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/records/numbers.hpp"
#include "host/records/words.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

constexpr std::size_t most_title_lines = 4;
constexpr std::size_t longest_searched = 200;

std::vector<Channel> read_channels(Lines lines, const Format& format) {
  std::vector<Channel> channels{format.read_channel(lines)};
  while (lines.advance()) {
    if (format.starts(lines.line())) {
      channels.push_back(format.read_channel(lines));
    } else if (!is_blank(lines.line())) {
      if (starts_closing_text(lines)) break;
      throw InputError(lines.place(),
                       fmt::format("{} follows the data that the header announces, and starts no "
                                   "other channel. Fetch the record again.",
                                   quote(trimmed(lines.line()))));
    }
  }
  return channels;
}

}  // namespace

std::vector<Channel> read_strong_motion(const Lines& start, bool is_named_as_peer) {
  for (Lines lines = start; lines.number() <= most_title_lines && lines.advance();) {
    for (const Format& format : {knet_format(), esm_format(), smc_format(), geonet_format(),
                                 cosmos_format(), csmip_format()}) {
      if (format.starts(lines.line())) return read_channels(lines, format);
    }
  }
  std::vector<Channel> channels;
  if (std::optional<Record> peer = read_peer(start, is_named_as_peer))
    channels.push_back({std::move(*peer)});
  return channels;
}

bool begins_with(std::string_view line, std::string_view lower_case) {
  return lowercase(trimmed(line).substr(0, lower_case.size())) == lower_case;
}

bool mentions(std::string_view line, std::string_view lower_case) {
  return lowercase(line.substr(0, longest_searched)).find(lower_case) != std::string::npos;
}

void require_line(Lines& lines, std::string_view what) {
  if (lines.advance()) return;
  throw InputError(lines.place(),
                   fmt::format("the file ends here, before {}. Fetch the record again.", what));
}

double leading_number(std::string_view text, const Place& place, std::string_view what) {
  text = trimmed(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789+-.Ee"));
  if (const std::optional<double> value = parse_number(digits)) return *value;
  throw InputError(place, fmt::format("{} is no number, and should be {}. Fetch the record again.",
                                      quote(text), what));
}

Record evenly_spaced(std::vector<double> values, double step, const Place& place_of_step) {
  if (!(step > 0)) {
    throw InputError(place_of_step,
                     fmt::format("the header gives a spacing of {}, which is not possible. Fetch "
                                 "the record again, or correct it.",
                                 step));
  }
  Record record{.times = even_times(values.size(), step, place_of_step),
                .quantity = Record::Quantity::Acceleration};
  record.values = std::move(values);
  return record;
}

void warn_of_no_correction(const Place& place, Record& record) {
  record.diagnostics.push_back(
      {"record-uncorrected",
       fmt::format("{}: the record is uncorrected, so its baseline may drift, which spoils the "
                   "response at long periods. Give the corrected record.",
                   place.file)});
}

}  // namespace stiction::records
