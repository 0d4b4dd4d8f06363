// Reads bytes as a record, as the table of a measured loop, and as a matrix.
#include "host/records/record.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "fuzz/targets.hpp"
#include "host/expr/signal.hpp"
#include "host/records/columns.hpp"
#include "host/records/formats/formats.hpp"
#include "host/records/matrix.hpp"
#include "stiction/error.hpp"

namespace stiction::fuzz {
namespace {

bool are_finite(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); });
}

void require_signal(const records::Record& read) {
  const std::vector<double>& times = read.times;
  require(times.size() >= 2 && times.size() == read.values.size(), "two or more whole samples");
  require(are_finite(times) && are_finite(read.values), "samples are finite");
  require(std::adjacent_find(times.begin(), times.end(), std::greater_equal()) == times.end(),
          "times rise");
  const expr::Signal signal(times, read.values);
  for (std::size_t i = 0; i < times.size(); ++i) {
    require(signal.at(times[i]) == read.values[i], "a signal passes through its samples");
  }
}

bool accepts_signal(std::string_view bytes, const char* name,
                    const records::Selection& selection = {}) try {
  require_signal(records::parse_record(bytes, name, selection));
  return true;
} catch (const InputError&) {
  return false;
}

bool accepts_matrix(std::string_view bytes) try {
  const records::SquareMatrix matrix = records::parse_matrix(bytes, "K.csv");
  require(matrix.entries.size() == matrix.size * matrix.size, "a matrix is square");
  require(are_finite(matrix.entries), "entries are finite");
  return true;
} catch (const InputError&) {
  return false;
}

bool accepts_channel(std::string_view bytes, const records::Format& format) try {
  records::Lines lines(bytes, "motion");
  if (!lines.advance() || !format.starts(lines.line())) return false;
  require_signal(format.read_channel(lines).record);
  return true;
} catch (const InputError&) {
  return false;
}

bool accepts_loop(std::string_view bytes) try {
  const records::TableLayout layout = records::find_layout(records::Lines(bytes, "loop.csv"));
  const auto columns = records::read_columns(
      layout, {records::find_column(layout, "1"), records::find_column(layout, "force")},
      std::nullopt);
  require(columns[0].size() == columns[1].size(), "columns are equally long");
  require(are_finite(columns[0]) && are_finite(columns[1]), "cells are finite");
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace

bool record(std::string_view bytes) {
  const auto verdicts = {accepts_signal(bytes, "record.at2"), accepts_signal(bytes, "record.csv"),
                         accepts_signal(bytes, "record.csv", {"3"}), accepts_loop(bytes)};
  accepts_signal(bytes, "record.txt", {.dt = 0.01});
  accepts_matrix(bytes);
  return std::max(verdicts);
}

bool strong_motion(std::string_view bytes) {
  using namespace records;
  for (const Format& format : {knet_format(), esm_format(), smc_format(), csmip_format(),
                               cosmos_format(), geonet_format()})
    accepts_channel(bytes, format);
  return accepts_signal(bytes, "motion", {.channel = 1});
}

}  // namespace stiction::fuzz
