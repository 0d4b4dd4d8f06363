#include "host/backend/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/launch.hpp"
#include "kernels/noise/stream.hpp"

namespace stiction::backend {
namespace {

namespace row = kernel::row;

void mark_outputs(const model::Outputs& outputs, std::int64_t first, std::int64_t last,
                  std::size_t row_size, double* table) {
  const std::int64_t span = std::max<std::int64_t>(outputs.last - outputs.first, 1);
  const std::int64_t nearby =
      std::max<std::int64_t>((first - outputs.first) * outputs.intervals / span - 1, 0);
  for (std::int64_t output = nearby; output < outputs.count() && outputs.point(output) <= last;
       ++output) {
    const std::int64_t offset = outputs.point(output) - first;
    if (offset >= 0) {
      table[static_cast<std::size_t>(offset) * row_size + row::output] =
          static_cast<double>(output);
    }
  }
}

void count_steady_steps(std::size_t rows, std::size_t row_size, double* table) {
  double* next = table + (rows - 1) * row_size;
  for (next[row::steady] = 0; next != table; next -= row_size) {
    double* own = next - row_size;
    const double onward = next[row::step] == own[row::step] ? next[row::steady] : 0;
    own[row::steady] = next[row::output] >= 0 ? 0 : 1 + onward;
  }
}

void fill_table(const Schedule& schedule, const model::Grid& grid, std::int64_t first,
                std::int64_t last, double* table) {
  std::vector<std::int64_t> openings;
  for (const double time : schedule.windows) openings.push_back(grid.first_at_or_after(time));
  expr::Program signals = schedule.signals;
  expr::Inputs inputs{.parameters = schedule.parameters};
  double root_step = 0;
  for (std::int64_t point = first; point <= last; ++point) {
    const double step = grid.step(point);
    if (step != inputs.step) root_step = std::sqrt(step);
    table[row::time] = inputs.time = grid.time(point);
    table[row::step] = inputs.step = step;
    table[row::root_step] = root_step;
    table[row::output] = -1;
    table += row::header;
    for (const std::int64_t opening : openings) *table++ = point >= opening ? 1 : 0;
    if (signals.size() == 0) continue;
    for (const double value : signals(inputs)) *table++ = value;
  }
}

}  // namespace

std::size_t Schedule::row_size() const { return row::header + windows.size() + signals.size(); }

std::int64_t Schedule::span_unit() const {
  return std::lcm<std::int64_t>(kernel::steps_per_counter, steps_per_row(0));
}

std::int64_t Schedule::page_steps() const {
  constexpr std::int64_t cells = 1 << 18;
  return span_unit() *
         std::max<std::int64_t>(1, cells / static_cast<std::int64_t>(row_size()) / span_unit());
}

void fill_page(const Schedule& schedule, std::int64_t begin, Page& page) {
  page.begin = begin;
  page.end = std::min(begin + schedule.page_steps(), schedule.steps());
  page.first_cells.clear();
  std::size_t used = 0;
  for (std::size_t grid = 0; grid < schedule.grids.size(); ++grid) {
    const std::int64_t first = page.begin / schedule.steps_per_row(grid);
    const std::int64_t last = page.end / schedule.steps_per_row(grid);
    page.first_cells.push_back(used);
    used += static_cast<std::size_t>(last - first + 1) * schedule.row_size();
    page.cells.resize(used);
    double* table = page.cells.data() + page.first_cells.back();
    fill_table(schedule, schedule.grids[grid], first, last, table);
    if (schedule.outputs) mark_outputs(*schedule.outputs, first, last, schedule.row_size(), table);
    count_steady_steps(static_cast<std::size_t>(last - first + 1), schedule.row_size(), table);
  }
}

}  // namespace stiction::backend
