// Where each figure lies among a job's columns and statistics. The planner and the analysis share
// it.
#pragma once

#include <cstddef>

#include "kernels/statistics/moments.hpp"

namespace stiction::commands {

// Column i has statistic i, its variance. Covariances follow.
inline constexpr std::size_t failures = kernel::column::failure;
inline constexpr std::size_t stops = kernel::column::stopped;

// Its count is that of the failed paths, and its least value the first of them.
inline constexpr kernel::Statistic failure_statistic{kernel::column::failure,
                                                     kernel::column::failure, true, true, true};

struct RunLayout {
  std::size_t observables;
  std::size_t outputs;
  std::size_t sensitivities = 0;
  std::size_t curve_cells = 0;
  std::size_t products = 0;  // for derived figures

  [[nodiscard]] std::size_t columns() const { return product(products); }
  [[nodiscard]] static std::size_t curve_cell(std::size_t cell) {
    return kernel::column::header + cell;
  }
  [[nodiscard]] std::size_t product(std::size_t index) const {
    return tangent(0, sensitivities) + index;
  }
  [[nodiscard]] std::size_t tangent(std::size_t observable, std::size_t sensitivity) const {
    return at(observable, outputs + sensitivity);
  }
  [[nodiscard]] std::size_t at(std::size_t observable, std::size_t output) const {
    return curve_cell(curve_cells) + output * observables + observable;
  }
  // Those of observables, then those of products, then those of a stopped density's bins.
  [[nodiscard]] std::size_t covariance(std::size_t pair) const { return columns() + pair; }
  [[nodiscard]] std::size_t at_end(std::size_t observable) const {
    return at(observable, outputs - 1);
  }
};

// Each level has the same quantities: the three strong errors, then a weak error for each
// observable.
struct LadderLayout {
  std::size_t observables;
  std::size_t levels;

  static constexpr std::size_t strong_errors = kernel::level_column::header;
  static constexpr std::size_t solution_size = kernel::column::header;

  [[nodiscard]] std::size_t quantities() const { return strong_errors + observables; }
  [[nodiscard]] std::size_t columns() const { return at(0, levels); }
  [[nodiscard]] static std::size_t finest(std::size_t observable) {
    return solution_size + 1 + observable;
  }
  [[nodiscard]] std::size_t at(std::size_t quantity, std::size_t level) const {
    return finest(observables) + level * quantities() + quantity;
  }

  [[nodiscard]] std::size_t weak(std::size_t observable, std::size_t level) const {
    return at(strong_errors + observable, level);
  }

  // The statistic of one quantity between two levels, `coarser` < `finer`.
  [[nodiscard]] std::size_t between(std::size_t quantity, std::size_t coarser,
                                    std::size_t finer) const {
    return columns() + (finer * (finer - 1) / 2 + coarser) * quantities() + quantity;
  }

  [[nodiscard]] std::size_t statistics() const { return between(0, 0, levels); }
};

}  // namespace stiction::commands
