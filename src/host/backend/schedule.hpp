// All that a kernel needs to know about time, as the tables of kernels/launch.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/expr/evaluate.hpp"
#include "host/model/grid.hpp"

namespace stiction::backend {

// Steps are those of the finest grid.
struct Schedule {
  std::vector<model::Grid> grids;  // coarsest first
  std::optional<model::Outputs> outputs;
  std::vector<double> windows;
  expr::Program signals;
  std::vector<double> parameters;
  std::int64_t steps_per_counter = 1;    // of the noise
  bool has_every_row = true;             // or only those of the events
  std::vector<std::int64_t> knots = {};  // of Sobol points, with the last grid point

  [[nodiscard]] std::int64_t steps() const { return grids.back().steps(); }
  [[nodiscard]] std::int64_t steps_per_row(std::size_t grid) const {
    return steps() / grids[grid].steps();
  }
  [[nodiscard]] std::size_t row_size() const;

  // Spans begin at multiples of this.
  [[nodiscard]] std::int64_t span_unit() const;

  // The steps whose tables are held at one time, so that memory does not grow with the steps.
  [[nodiscard]] std::int64_t page_steps() const;
};

// The tables of all grids over a run of steps.
struct Page {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::vector<double> cells = {};
  std::vector<std::size_t> first_cells = {};  // of each grid
  std::vector<std::int64_t> events = {};      // where only they have rows

  // The cell at which a span from `step` begins to read a grid's table.
  [[nodiscard]] std::size_t cell_at(const Schedule& schedule, std::size_t grid,
                                    std::int64_t step) const;
};

// Fills `page` from the step `begin`, a multiple of the coarsest one.
void fill_page(const Schedule& schedule, std::int64_t begin, Page& page);

}  // namespace stiction::backend
