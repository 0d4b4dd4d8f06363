#include "host/study/timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/support/limits.hpp"

namespace stiction::study {

using namespace model;

namespace {

constexpr std::int64_t default_outputs = 100;
constexpr std::size_t most_points_with_series = 100;

Grid read_listed_grid(Scope& scope, const Field& time, const Field& grid) {
  std::vector<double> times;
  for (const Field& item : grid.items()) {
    const double value = item.is_number() ? item.number() : scope.number(item);
    if (!times.empty() && value <= times.back()) {
      item.fail(fmt::format("{} does not come after {}. List the times in rising order, each once.",
                            value, times.back()));
    }
    times.push_back(value);
  }
  if (times.size() < 2) grid.fail("a grid needs its start and its end. List at least two times.");
  for (const auto& [key, value] :
       {std::pair("start", times.front()), std::pair("end", times.back())}) {
    const auto field = time.find(key);
    if (field && scope.number(*field) != value) {
      field->fail(
          fmt::format("the grid's {0} is {1}. Remove \"{0}\", or make them agree.", key, value));
    }
  }
  return Grid::through(std::move(times));
}

Grid read_grid(Scope& scope, const Field& time, std::optional<SweptStep> given) {
  const auto steps = time.find("steps");
  const auto step = time.find("step");
  const auto grid = time.find("grid");
  if ((steps && step) || (grid && (steps || step || given))) {
    time.fail(
        "the steps are given in more than one way. Keep one of \"steps\", \"step\" and \"grid\".");
  }
  if (grid) return read_listed_grid(scope, time, *grid);
  if (const auto own = steps ? steps : step; own && !given) {
    given = {*own, steps.has_value(), scope.number(*own)};
  }
  if (!given) time.fail("the steps are not given. Add one of \"steps\", \"step\" and \"grid\".");

  const auto start_field = time.find("start");
  const double start = start_field ? scope.number(*start_field) : 0;
  const double end = scope.number(time.at("end"));
  if (!(end > start && end - start < 1e290)) {
    time.at("end").fail(fmt::format(
        "the end, {}, must come after the start, {}, by a finite span. Change one of them.", end,
        start));
  }
  if (given->is_count) {
    return Grid::even(start, end, given->field.as_count(given->value, 1, limits::steps));
  }
  if (!(given->value > 0)) {
    given->field.fail(
        fmt::format("a step of {} is not possible. Give a positive one.", given->value));
  }
  if ((end - start) / given->value > static_cast<double>(limits::steps)) {
    given->field.fail(
        fmt::format("a step of {} makes more steps than the limit of {}. Give a larger one.",
                    given->value, limits::steps));
  }
  if (given->value > (1 + 1e-9) * (end - start)) {
    scope.builder().warn("single-step", {given->field.path()},
                         "the step is longer than the run, so the run has only one step. For a "
                         "number of steps, write \"steps\".");
  }
  return Grid::with_step(start, end, given->value);
}

}  // namespace

void require_distinct_times(const Grid& grid, const Field& place) {
  if (grid.smallest_step() > 0x1p-52 * std::max(std::abs(grid.start()), std::abs(grid.end()))) {
    return;
  }
  place.fail(fmt::format(
      "a step of {} is lost in rounding at these times. Take larger steps, or start nearer to 0.",
      grid.smallest_step()));
}

double read_time_within(Scope& scope, const Field& field, const Grid& grid, const Locals& locals) {
  const double when = scope.number(field, locals);
  if (grid.first_at_or_after(when) > grid.steps()) {
    field.fail(fmt::format("{} lies after the end, {}. Give an earlier time.", when, grid.end()));
  }
  return std::clamp(when, grid.start(), grid.end());
}

Timing read_timing(Scope& scope, const Field& time, const std::optional<SweptStep>& swept,
                   std::size_t sweep_points, const std::set<double>& cuts) {
  time.allow_only({"start", "end", "steps", "step", "grid", "outputs", "outputs_from", "burn_in"});
  Timing timing;
  timing.grid = read_grid(scope, time, swept).cut_at(cuts);
  const Grid& grid = timing.grid;
  require_distinct_times(grid, time);
  const auto burn_in = time.find("burn_in");
  timing.burn_in = burn_in ? read_time_within(scope, *burn_in, grid) : grid.start();

  const auto from = time.find("outputs_from");
  const std::int64_t first =
      from ? grid.first_at_or_after(read_time_within(scope, *from, grid)) : 0;
  const auto outputs = time.find("outputs");
  const std::int64_t wanted =
      outputs ? outputs->as_count(scope.number(*outputs), 0, limits::steps) : default_outputs;
  timing.saved_outputs = {std::min(wanted, grid.steps() - first), first, grid.steps()};
  timing.outputs = timing.saved_outputs;
  if (!outputs && sweep_points > most_points_with_series) timing.outputs.intervals = 0;
  return timing;
}

}  // namespace stiction::study
