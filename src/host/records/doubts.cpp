#include "host/records/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "host/records/headings.hpp"
#include "host/records/numbers.hpp"
#include "host/records/words.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

constexpr std::size_t fewest_judged = 20;

double peak_of(std::span<const double> values) {
  double peak = 0;
  for (const double value : values) peak = std::max(peak, std::abs(value));
  return peak;
}

// As in "dt = 0.02 s".
std::optional<double> stated_spacing(std::string_view line) {
  std::string text = lowercase(line.substr(0, 1'000));
  std::ranges::replace_if(
      text, [](char byte) { return byte == '=' || byte == ':' || byte == '#' || byte == '('; },
      ' ');
  std::string_view rest = text;
  for (std::string_view word; !(word = next_word(rest)).empty();) {
    if (word != "dt") continue;
    word = next_word(rest);
    const std::string_view number = word.substr(0, word.find_last_of("0123456789") + 1);
    const bool is_in_ms = word.ends_with("ms") || next_word(rest).starts_with("ms");
    return is_in_ms ? std::nullopt : parse_number(number);
  }
  return std::nullopt;
}

void doubt_gaps(const Place& file, Record& record) {
  const std::vector<double>& times = record.times;
  const double usual = times[1] - times[0];
  std::size_t uneven = 0;
  std::size_t widest = 1;
  for (std::size_t i = 1; i < times.size(); ++i) {
    const double spacing = times[i] - times[i - 1];
    uneven += std::abs(spacing - usual) > usual / 2 ? 1 : 0;
    if (spacing > times[widest] - times[widest - 1]) widest = i;
  }
  // A last row far ahead only holds the signal at rest.
  if (100 * uneven > times.size() || times[widest] - times[widest - 1] < 1.75 * usual ||
      widest + 1 == times.size())
    return;
  record.diagnostics.push_back(
      {"record-gap", fmt::format("{}: the times are {:.6g} apart, but jump from {} to {}, where a "
                                 "straight line is taken. Check for missing rows.",
                                 file.file, usual, times[widest - 1], times[widest])});
}

}  // namespace

double roughness_along_rows(const NumberRows& file) {
  constexpr std::size_t most_values = 500'000;  // a record may begin with a long quiet part
  const std::vector<std::vector<double>> first = file.sample(1);
  const std::vector<std::vector<double>> rows =
      file.sample(first.empty() ? 0 : most_values / first[0].size());
  double along = 0;
  double down = 0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    for (std::size_t j = 1; j < std::min(rows[i].size(), rows[i - 1].size()); ++j) {
      along += (rows[i][j] - rows[i][j - 1]) * (rows[i][j] - rows[i][j - 1]);
      down += (rows[i][j] - rows[i - 1][j]) * (rows[i][j] - rows[i - 1][j]);
    }
  }
  return along / down;
}

void require_no_stray_value(const NumberRows& file, const NumberRows::All& all) {
  const std::span<const double> values = all.values;
  const std::size_t edge = std::max<std::size_t>(all.width, 4);
  if (values.size() < 2 * edge + fewest_judged) return;
  const double inner = peak_of(values.subspan(edge, values.size() - 2 * edge));
  const double first = peak_of(values.first(edge));
  const double outer = std::max(first, peak_of(values.last(edge)));
  // A signal that decays or grows fast may do the same, but hardly with a whole number.
  if (inner == 0 || outer <= 3 * inner || outer != std::floor(outer)) return;
  throw InputError(
      file.body().file(),
      fmt::format(
          "the {} rows hold {}, while the other values reach only {:.3g}. If it is a count, "
          "a date or an end mark, put # before its line, and check that the file is "
          "complete. If it is a sample, add a column of times.",
          outer == first ? "first" : "last", outer, inner));
}

void doubt_columns(const NumberRows& file, bool is_one_chosen, Record& record) {
  if (file.sample(fewest_judged).size() < fewest_judged) return;
  const double roughness = roughness_along_rows(file);
  if (!(is_one_chosen ? roughness < 0.5 : roughness > 1.25)) return;
  record.diagnostics.push_back(
      {"record-columns",
       fmt::format("{}: {}", file.body().file().file,
                   is_one_chosen
                       ? "one column is read, but the values look like one signal that runs along "
                         "the rows. If they are, leave `column` out."
                       : "the values are read along the rows, but the columns look like separate "
                         "signals. If they are, choose one by `column`.")});
}

void doubt_samples(const Place& file, Record& record) {
  if (record.values.size() < fewest_judged) return;
  if (record.has_own_times) return doubt_gaps(file, record);
  const auto skips = [](double value, double next) { return next != value + 1; };
  if (std::ranges::adjacent_find(record.values, skips) != record.values.end()) return;
  record.diagnostics.push_back(
      {"record-row-numbers",
       fmt::format("{}: the values only count the rows. Check that the signal's column is there.",
                   file.file)});
}

void compare_with_titles(const Lines& start, const NumberRows& file, Record& record) {
  const double spacing =
      (record.times.back() - record.times.front()) / static_cast<double>(record.times.size() - 1);
  bool has_warned = false;
  for (Lines lines = start; lines.number() < file.body().number() && lines.advance();) {
    if (record.unit.empty() && lowercase(lines.line()).find("unit") != std::string::npos)
      record.unit = acceleration_unit(lines.line());
    const std::optional<double> stated = stated_spacing(lines.line());
    if (!stated || std::abs(*stated - spacing) <= 0.005 * spacing || has_warned) continue;
    has_warned = true;
    record.diagnostics.push_back(
        {"record-spacing",
         fmt::format("{}: line {} gives dt as {}, but the samples are taken to be {:.6g} apart. "
                     "Check which is right.",
                     start.file().file, lines.number(), *stated, spacing)});
  }
}

}  // namespace stiction::records
