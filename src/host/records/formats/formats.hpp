// The strong-motion formats, each of which has a file here.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/records/lines.hpp"
#include "host/records/record.hpp"

namespace stiction::records {

struct Channel {
  Record record;
  std::string label = {};
};

// All that follows throws InputError.

// None if the text is in none of the formats.
std::vector<Channel> read_strong_motion(const Lines& start, bool is_named_as_peer);

// Nothing if the text is not in that format, unless its name says that it must be.
std::optional<Record> read_peer(const Lines& start, bool is_named_so);

struct Format {
  bool (*starts)(std::string_view line);
  // From the line that starts a channel to its last.
  Channel (*read_channel)(Lines& lines);
};

Format knet_format();
Format esm_format();
Format smc_format();
Format csmip_format();
Format cosmos_format();
Format geonet_format();

// For the readers. `what` is the part of the header that the line or the number belongs to.
bool begins_with(std::string_view line, std::string_view lower_case);
bool mentions(std::string_view line, std::string_view lower_case);
void require_line(Lines& lines, std::string_view what);
double leading_number(std::string_view text, const Place& place, std::string_view what);
Record evenly_spaced(std::vector<double> values, double step, const Place& place_of_step);
void warn_of_no_correction(const Place& place, Record& record);

}  // namespace stiction::records
