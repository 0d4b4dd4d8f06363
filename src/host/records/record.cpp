#include "host/records/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/records/formats/formats.hpp"
#include "host/records/plain.hpp"
#include "host/support/files.hpp"
#include "host/support/hash.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::records {
namespace {

Record chosen_channel(std::vector<Channel> channels, std::size_t wanted, const Place& file) {
  for (Channel& channel : channels) {
    const std::string label = lowercase(channel.label);
    channel.record.is_vertical = label.ends_with("up") || label.ends_with("down");
  }
  if (channels.size() == 1 && wanted <= 1) return std::move(channels[0].record);
  if (wanted >= 1 && wanted <= channels.size()) return std::move(channels[wanted - 1].record);
  if (channels.size() == 1) {
    throw InputError(file, fmt::format("there is no channel {}, as the file holds one record. "
                                       "Leave `channel` out.",
                                       wanted));
  }
  std::vector<std::string> names;
  for (const Channel& channel : channels)
    names.push_back(fmt::format("{} ({})", names.size() + 1, printable(channel.label)));
  throw InputError(file, fmt::format("the file holds the channels {}. Choose one of them, by "
                                     "`channel` or an input's \"channel\".",
                                     listed(names)));
}

// Printed times are rounded, so each may be off by a good part of a step.
void require_own_spacing(const Record& record, double dt, const Place& file) {
  const std::vector<double>& times = record.times;
  const double spacing = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  bool agrees = std::abs(spacing - dt) <= 0.005 * dt;
  for (std::size_t i = 1; agrees && i < times.size(); ++i)
    agrees = std::abs(times[i] - times[i - 1] - dt) <= 0.5 * dt;
  if (agrees) return;
  throw InputError(file, fmt::format("`dt` is {}, but the file has times of its own, {:.6g} apart "
                                     "on average. Leave `dt` out.",
                                     dt, spacing));
}

Record parse_text(std::string_view bytes, const std::string& name, const Selection& selection,
                  bool is_named_as_peer) {
  const Lines start(bytes, name);
  std::vector<Channel> channels = read_strong_motion(start, is_named_as_peer);
  if (channels.empty()) {
    channels.push_back({read_plain(start, selection)});
  } else if (!selection.column.empty()) {
    throw InputError(start.file(),
                     "a column is chosen, but a PEER file, or any other in a strong-motion format, "
                     "has none. Leave the column out.");
  }
  return chosen_channel(std::move(channels), selection.channel, start.file());
}

}  // namespace

Record parse_record(std::string_view bytes, const std::string& name, const Selection& selection) {
  static const std::map<std::string, Record::Quantity> peer_extensions{
      {".at2", Record::Quantity::Acceleration},
      {".vt2", Record::Quantity::Velocity},
      {".dt2", Record::Quantity::Displacement}};
  if (!(selection.dt >= 0 && std::isfinite(selection.dt))) {
    throw InputError({.option = "dt"}, fmt::format("a spacing of {} is not possible. Give a "
                                                   "positive one.",
                                                   selection.dt));
  }
  const auto extension =
      peer_extensions.find(lowercase(std::filesystem::path(name).extension().string()));
  const bool is_named_as_peer = extension != peer_extensions.end();

  Record record = parse_text(bytes, name, selection, is_named_as_peer);
  if (selection.dt > 0) require_own_spacing(record, selection.dt, {.file = name});
  if (is_named_as_peer && record.quantity == Record::Quantity::Unstated) {
    record.quantity = extension->second;
    if (record.unit.empty() && record.quantity == Record::Quantity::Acceleration) record.unit = "g";
  }
  record.hash = content_hash(bytes);
  return record;
}

Record read_record(const std::filesystem::path& file, const Selection& selection) {
  return parse_record(read_file(file, limits::record_bytes), file.string(), selection);
}

std::vector<double> even_times(std::size_t count, double step, const Place& place) {
  if (!std::isfinite(static_cast<double>(count) * step))
    throw InputError(place, "the span of the times overflows. Use a larger unit.");
  std::vector<double> times(count);
  for (std::size_t i = 0; i < count; ++i) times[i] = static_cast<double>(i) * step;
  return times;
}

void require_sound_series(const TimeSeries& series, const Place& place) {
  const auto& [times, values] = series;
  if (times.size() != values.size()) {
    throw InputError(place,
                     fmt::format("there are {} times and {} values. Give one time for each value.",
                                 times.size(), values.size()));
  }
  if (times.size() < 2 || times.size() > limits::record_rows) {
    throw InputError(place, fmt::format("a record cannot have {}. Give from 2 to {}.",
                                        counted(times.size(), "sample"), limits::record_rows));
  }
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times[i] - times[0]) || !std::isfinite(values[i])) {
      throw InputError(
          place,
          fmt::format("sample {}, counted from 0, is not finite. Remove it, or fill the gap.", i));
    }
    if (i > 0 && times[i] <= times[i - 1]) {
      throw InputError(place,
                       fmt::format("sample {}, counted from 0, is at time {}, which does not come "
                                   "after {}. Give the samples in order, each time once.",
                                   i, times[i], times[i - 1]));
    }
  }
}

void require_acceleration(const Record& record, const std::filesystem::path& file) {
  if (record.may_be_acceleration()) return;
  throw InputError(
      {.file = file.string()},
      fmt::format(
          "{} that this is a {} record, but a response spectrum needs the ground's acceleration. "
          "Give the acceleration record, which PEER names .AT2, or correct the label.",
          record.quantity_line == 0 ? "the name says"
                                    : fmt::format("line {}: the header says", record.quantity_line),
          record.quantity == Record::Quantity::Velocity ? "velocity" : "displacement"));
}

}  // namespace stiction::records
