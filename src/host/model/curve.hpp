// A statistic that gives each path a list of samples.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/model/grid.hpp"
#include "host/model/vocabulary.hpp"

namespace stiction::model {

struct Curve {
  enum class Kind { Correlation, Psd, Density, ResponseSpectrum };

  Kind kind;
  Vector inputs;  // as kernels/observers/curves.hpp wants them
  std::string name = {};
  std::string description = {};

  // Its lags, frequencies or periods, or the centres of its bins. Only a density may have a `y`.
  std::vector<double> x = {};
  std::vector<double> y = {};
  std::string x_label = {};
  std::string y_label = {};
  double bin_size = 0;
  double damping = 0;

  // On the study's grid.
  std::int64_t first_point = 0;
  std::int64_t steps = 0;
  std::vector<std::int64_t> lags = {};

  [[nodiscard]] std::size_t size() const { return x.size() * (y.empty() ? 1 : y.size()); }
  // Among the samples. A density's last has the share of the time before the path stopped.
  [[nodiscard]] std::size_t cells() const { return size() + (kind == Kind::Density ? 1 : 0); }
  // The numbers that a path carries between spans, and those that it counts within one.
  [[nodiscard]] std::size_t kept() const;
  [[nodiscard]] std::size_t counted() const { return kind == Kind::Density ? size() + 3 : 0; }
  [[nodiscard]] double operations_per_step() const;
  // Of a correlation: the steps that hold one origin, and the origins that a path keeps.
  [[nodiscard]] std::int64_t stride() const;
  [[nodiscard]] std::size_t origins() const;

  // For the kernel, on the study's grid or a refinement of it. They are as many on every grid.
  [[nodiscard]] std::vector<double> settings(const Grid& grid) const;
};

}  // namespace stiction::model
