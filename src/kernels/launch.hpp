// What the host hands to a compiled kernel, and the layout of the buffers that they share.
#pragma once

#include "kernels/lanes/platform.hpp"

namespace stiction::kernel {

inline constexpr int max_grids = 22;
inline constexpr int threads_per_block = 128;

// Of a path's events at a rate in one step, and of those on a condition in one instant. A path that
// needs more fails.
inline constexpr int most_firings = 100'000;
inline constexpr int most_firings_at_once = 1'000;

// Buffers of lanes are padded to a multiple of this: the most lanes that any vector has.
inline constexpr int lane_padding = 16;

// A time table has a row of doubles for each event: a grid point with an output, with a window that
// opens, or from which the steps have another length. Where a step reads the time, every other grid
// point has a row too. After these cells come the model's windows (1 once open, else 0) and then
// its signals, the expressions of time alone.
namespace row {
inline constexpr int time = 0;
inline constexpr int step = 1;  // to the next grid point
inline constexpr int root_step = 2;
inline constexpr int output = 3;      // its index, or -1
inline constexpr int next_event = 4;  // its grid point
inline constexpr int header = 5;
}  // namespace row

// With Sobol points these cells end each row. A step's variate becomes `share` times what is left
// of the increment up to the next knot, plus `spread` times itself.
namespace knot_cell {
inline constexpr int knot = 0;  // the index of the one at this grid point, or -1
inline constexpr int share = 1;
inline constexpr int spread = 2;
inline constexpr int count = 3;
}  // namespace knot_cell

// A correlation keeps this many origins more than its longest lag spans.
inline constexpr int spare_origins = 18;

// The samples are columns of doubles, one value a lane. Infinity marks a value that does not exist.
// In a plain run the curves' cells follow the header, and then come the outputs.
namespace column {
inline constexpr int failure = 0;  // the path's number, if it failed
inline constexpr int stopped = 1;  // 1, if it stopped
inline constexpr int header = 2;
}  // namespace column

// The columns of a weighted ensemble, whose lanes are particles. The kernel writes the header and
// the four observables after every launch, and the resampler keeps the rest.
namespace particle_column {
inline constexpr int score = column::header;
inline constexpr int arrives = score + 1;  // not 0 if it is at the target, once it has stopped
inline constexpr int clock = score + 2;    // the time that it has reached, where it may restart
inline constexpr int fallbacks = score + 3;
inline constexpr int weight = score + 4;
inline constexpr int ancestor = score + 5;  // the low word of the path whose random values it has
inline constexpr int restarts = score + 6;  // 1 if its next span begins at a fresh start
inline constexpr int rarity = score + 7;    // its parent's, or -1
inline constexpr int cells = score + 8;     // in each replica's first lanes: see resampling.hpp
inline constexpr int count = score + 9;
}  // namespace particle_column

// The columns of a convergence study: after the header, E sup |X|^2 and the finest observables (the
// scales against which rounding is judged), then for each level these three and the weak errors.
namespace level_column {
inline constexpr int sup = 0;
inline constexpr int nodes = 1;
inline constexpr int at_end = 2;
inline constexpr int header = 3;
}  // namespace level_column

// Advances a batch over a span of steps. Lane j is path first_path + j % paths_per_point of the
// batch's point j / paths_per_point.
struct Launch {
  u32 lanes;
  u32 paths_per_point;
  u64 first_path;
  u64 stride;  // between columns of `samples` and of `carried`

  // Steps of the finest grid. `begin` is a multiple of the noise's steps_per_counter and of a
  // coarsest step. In a weighted ensemble that is counted from the last resampling.
  i64 begin;
  i64 end;
  i64 steps;
  // A plain run's step takes the sum of 2^coarsening Gaussian increments, and so follows the
  // Brownian path of a finer run. It is at most 2.
  int coarsening;
  bool follows_resampling;

  // The Brownian stream's, each random draw's, each filter's, those of a step's further variates,
  // each event's, and last any table of Sobol points.
  const u64* keys;
  const double* points;  // for each point: its number in the noise, then its constants
  // Each grid's table from the last row not after `begin`, coarsest first. A plain run has one.
  const double* tables[max_grids];
  const double* curves;  // their settings, as kernels/observers/curves.hpp lists them
  double moment;         // the power p of a convergence study

  // What a path keeps between spans, and ends with. Column 0 is 1 while the path has not failed. In
  // a plain run with no tangents the variables follow.
  double* carried;
  double* samples;
};

}  // namespace stiction::kernel
