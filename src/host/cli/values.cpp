#include "host/cli/values.hpp"

#include <fmt/core.h>

#include <CLI/StringTools.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "stiction/error.hpp"

namespace stiction::cli {

std::uint64_t read_count(const std::string& option, const std::string& text, double most) {
  double value = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, value).ptr != end || !(value >= 1 && value <= most) ||
      value != std::floor(value)) {
    throw InputError(option + ": \"" + text +
                     "\" is not possible here. Give a whole number from 1 to " +
                     std::to_string(std::llround(most)) + ".");
  }
  return static_cast<std::uint64_t>(value);
}

double read_number(const std::string& option, const std::string& text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop != end || error != std::errc() || !std::isfinite(value)) {
    throw InputError(option + ": \"" + text +
                     "\" is not a number. Write one such as 0.05, with a point.");
  }
  return value;
}

std::vector<double> read_numbers(const std::string& option, const std::string& text) {
  std::vector<double> values;
  for (std::string& item : CLI::detail::split(text, ',')) {
    values.push_back(read_number(option, CLI::detail::trim(item)));
  }
  return values;
}

// Such as 90s, 45m, 1h30m or 2d. A bare number is seconds. Slurm's 1:30 is ambiguous, its 1:30:00
// not.
double read_duration(const std::string& option, const std::string& text) {
  const std::map<std::string, double> units{{"", 1},     {"ms", 1e-3}, {"s", 1},    {"m", 60},
                                            {"min", 60}, {"h", 3600},  {"d", 86400}};
  const std::vector<std::string> clock = CLI::detail::split(text, ':');
  const std::string spelled =
      clock.size() == 3 ? fmt::format("{}h{}m{}s", clock[0], clock[1], clock[2]) : text;
  const char* end = spelled.data() + spelled.size();
  double seconds = 0;
  for (const char* part = spelled.data(); part != end;) {
    double value = 0;
    const auto [stop, error] = std::from_chars(part, end, value);
    const char* next = std::find_if(stop, end, [](char c) { return c >= '0' && c <= '9'; });
    const auto unit = units.find(CLI::detail::trim_copy(std::string(stop, next)));
    if (error != std::errc() || value < 0 || unit == units.end() ||
        (unit->first.empty() && (part != spelled.data() || next != end))) {
      seconds = 0;
      break;
    }
    seconds += value * unit->second;
    part = next;
  }
  if (seconds > 0 && seconds <= 1e9) return seconds;
  throw InputError(option + ": \"" + text +
                   "\" is not a length of time. Write one such as 90s, 45m, 23h or 1:30:00.");
}

Shard read_shard(const std::string& text) {
  Shard shard;
  const char* end = text.data() + text.size();
  if (const auto [slash, error] = std::from_chars(text.data(), end, shard.index);
      error == std::errc() && slash != end && *slash == '/') {
    const auto [stop, second_error] = std::from_chars(slash + 1, end, shard.count);
    if (second_error == std::errc() && stop == end) return shard;
  }
  throw InputError("--shard: \"" + text +
                   "\" is not I/N. Write 0/8 for the first of eight shards.");
}

}  // namespace stiction::cli
