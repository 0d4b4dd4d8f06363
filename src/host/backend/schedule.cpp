#include "host/backend/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/launch.hpp"

namespace stiction::backend {
namespace {

namespace row = kernel::row;

// Appends one grid's rows to a page.
class TableWriter {
 public:
  TableWriter(const Schedule& schedule, const model::Grid& grid, Page& page)
      : schedule_(schedule),
        grid_(grid),
        page_(page),
        signals_(schedule.signals),
        inputs_{.parameters = schedule.parameters} {
    for (const double time : schedule.windows) openings_.push_back(grid.first_at_or_after(time));
  }

  // The page's last point counts as an event, so that its row ends the last step.
  void write(std::int64_t first, std::int64_t last) {
    std::int64_t output = first_output_from(first);
    for (std::int64_t event = first; event <= last;) {
      const bool is_output = point_of(output) == event;
      if (is_output) ++output;
      std::int64_t next = std::min({last, grid_.next_change(event), point_of(output)});
      for (const std::int64_t opening : openings_) {
        if (opening > event) next = std::min(next, opening);
      }
      if (event == last) next = last + 1;
      write_rows(event, next, is_output ? output - 1 : -1);
      event = next;
    }
  }

 private:
  // Past the last output, a point beyond the grid.
  [[nodiscard]] std::int64_t point_of(std::int64_t output) const {
    const std::optional<model::Outputs>& outputs = schedule_.outputs;
    return outputs && output < outputs->count() ? outputs->point(output) : grid_.steps() + 1;
  }

  [[nodiscard]] std::int64_t first_output_from(std::int64_t point) const {
    if (!schedule_.outputs) return 0;
    const model::Outputs& outputs = *schedule_.outputs;
    const std::int64_t span = std::max<std::int64_t>(outputs.last - outputs.first, 1);
    std::int64_t output = std::clamp<std::int64_t>(
        (point - outputs.first) * outputs.intervals / span - 1, 0, outputs.count());
    while (point_of(output) < point) ++output;
    return output;
  }

  void write_rows(std::int64_t event, std::int64_t next, std::int64_t output) {
    if (!schedule_.has_every_row) page_.events.push_back(event);
    const std::int64_t rows = schedule_.has_every_row ? next - event : 1;
    const std::size_t used = page_.cells.size();
    page_.cells.resize(used + static_cast<std::size_t>(rows) * schedule_.row_size());
    double* cell = page_.cells.data() + used;
    inputs_.step = grid_.step(event);
    const double root_step = std::sqrt(inputs_.step);
    for (std::int64_t point = event; point < event + rows; ++point) {
      cell[row::time] = inputs_.time = grid_.time(point);
      cell[row::step] = inputs_.step;
      cell[row::root_step] = root_step;
      cell[row::output] = static_cast<double>(point == event ? output : -1);
      cell[row::next_event] = static_cast<double>(next);
      cell += row::header;
      for (const std::int64_t opening : openings_) *cell++ = point >= opening ? 1 : 0;
      if (signals_.size() > 0) {
        for (const double value : signals_(inputs_)) *cell++ = value;
      }
      if (schedule_.knots.empty()) continue;
      write_knot_cells(std::min(point, grid_.steps() - 1), root_step, cell);
      cell += kernel::knot_cell::count;
    }
  }

  void write_knot_cells(std::int64_t point, double root_step, double* cells) const {
    const auto next = std::ranges::upper_bound(schedule_.knots, point);
    const double rest = point + 1 == *next ? 0 : grid_.time(*next) - grid_.time(point + 1);
    const double whole = inputs_.step + rest;
    cells[kernel::knot_cell::knot] =
        next[-1] == point ? static_cast<double>(next - schedule_.knots.begin() - 1) : -1;
    cells[kernel::knot_cell::share] = root_step / whole;
    cells[kernel::knot_cell::spread] = std::sqrt(rest / whole);
  }

  const Schedule& schedule_;
  const model::Grid& grid_;
  Page& page_;
  expr::Program signals_;
  expr::Inputs inputs_;
  std::vector<std::int64_t> openings_;
};

}  // namespace

std::size_t Schedule::row_size() const {
  return row::header + windows.size() + signals.size() +
         (knots.empty() ? 0 : kernel::knot_cell::count);
}

std::int64_t Schedule::span_unit() const { return std::lcm(steps_per_counter, steps_per_row(0)); }

std::int64_t Schedule::page_steps() const {
  constexpr std::int64_t cells = 1 << 18;
  return span_unit() *
         std::max<std::int64_t>(1, cells / static_cast<std::int64_t>(row_size()) / span_unit());
}

std::size_t Page::cell_at(const Schedule& schedule, std::size_t grid, std::int64_t step) const {
  const std::int64_t rows =
      schedule.has_every_row
          ? (step - begin) / schedule.steps_per_row(grid)
          : std::upper_bound(events.begin(), events.end(), step) - events.begin() - 1;
  return first_cells[grid] + static_cast<std::size_t>(rows) * schedule.row_size();
}

void fill_page(const Schedule& schedule, std::int64_t begin, Page& page) {
  page.begin = begin;
  page.end = std::min(begin + schedule.page_steps(), schedule.steps());
  page.cells.clear();
  page.first_cells.clear();
  page.events.clear();
  for (std::size_t grid = 0; grid < schedule.grids.size(); ++grid) {
    page.first_cells.push_back(page.cells.size());
    const std::int64_t ratio = schedule.steps_per_row(grid);
    TableWriter(schedule, schedule.grids[grid], page).write(page.begin / ratio, page.end / ratio);
  }
}

}  // namespace stiction::backend
