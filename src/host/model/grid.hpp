// The grid of times. A time comes from its index, never from a running sum, so that no step is
// lost.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <vector>

namespace stiction::model {

class Grid {
 public:
  Grid() = default;
  static Grid even(double start, double end, std::int64_t steps);

  // The last step is shortened if need be. A step that fits but for rounding gives an even grid.
  static Grid with_step(double start, double end, double step);

  static Grid through(std::vector<double> times);

  // Each step cut into `factor` equal parts.
  [[nodiscard]] Grid refined(std::int64_t factor) const;

  // With these times as further points. It must not have been refined.
  [[nodiscard]] Grid cut_at(const std::set<double>& times) const;

  // Stretched, with the same steps and the same end.
  [[nodiscard]] Grid started_at(double start) const;

  [[nodiscard]] double start() const { return start_; }
  [[nodiscard]] double end() const { return end_; }
  [[nodiscard]] std::int64_t steps() const { return (base_steps_ + std::ssize(cuts_)) * factor_; }
  [[nodiscard]] bool is_even() const { return fixed_step_ == 0 && !times_ && cuts_.empty(); }
  [[nodiscard]] bool is_cut() const { return !cuts_.empty(); }

  [[nodiscard]] bool is_listed() const { return times_ != nullptr; }
  [[nodiscard]] double time(std::int64_t point) const;

  // From `point` to the next; at the end, the last step.
  [[nodiscard]] double step(std::int64_t point) const;
  // The first later point whose step may have another length, or else the end.
  [[nodiscard]] std::int64_t next_change(std::int64_t point) const;
  [[nodiscard]] double largest_step() const;
  [[nodiscard]] double smallest_step() const;
  [[nodiscard]] double sum_of_cubed_steps(std::int64_t first) const;

  // These forgive rounding, so that 0.3 is found on a grid of tenths. Past the end: steps() + 1.
  [[nodiscard]] std::int64_t first_at_or_after(double when) const;
  [[nodiscard]] bool has_point_at(double when) const;

 private:
  void find_decimals(double other);
  [[nodiscard]] double base_time(std::int64_t point) const;
  [[nodiscard]] double base_step(std::int64_t point) const;
  [[nodiscard]] std::int64_t cuts_before(std::int64_t point) const;
  [[nodiscard]] bool is_cut_at(std::int64_t point) const;
  [[nodiscard]] double unrefined_time(std::int64_t point) const;
  [[nodiscard]] double tolerance() const;

  double start_ = 0;
  double end_ = 1;
  std::int64_t base_steps_ = 1;
  std::int64_t factor_ = 1;
  double fixed_step_ = 0;

  // Where the user wrote short decimals, start_ and the end (or the fixed step) as whole numbers of
  // 1 / scale_. Times are then the doubles nearest to their true values, so that t < 0.3 means what
  // it says.
  double scale_ = 1;
  double whole_start_ = 0;
  double whole_other_ = 1;

  std::shared_ptr<const std::vector<double>> times_;

  // Points between those of the base, in rising order. Each has its index among all of them.
  struct Cut {
    std::int64_t point;
    double time;
  };
  std::vector<Cut> cuts_;
};

// The grid points at which a run is sampled: the end alone, or `intervals` + 1 from `first` on.
struct Outputs {
  std::int64_t intervals = 0;
  std::int64_t first = 0;
  std::int64_t last = 0;

  [[nodiscard]] std::int64_t count() const { return intervals + 1; }

  [[nodiscard]] std::int64_t point(std::int64_t output) const {
    return intervals == 0 ? last
                          : first + (2 * output * (last - first) + intervals) / (2 * intervals);
  }
};

struct Timing {
  Grid grid;
  double burn_in = 0;
  Outputs outputs;
  Outputs saved_outputs;  // as `outputs`, had the size of the sweep not switched the series off
};

}  // namespace stiction::model
