// Finite differences of the observables for one sensitivity, on shared noise (common random
// numbers).
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/commands/shared/coupled_runs.hpp"
#include "host/commands/shared/kernel_plan.hpp"

namespace stiction::commands {

// The kernel for differences: no tangents, and double precision. Throws InputError.
KernelPlan difference_kernel(const study::Study& study, const model::Variant& variant);

// A difference of second order. It is one-sided only at the edge of the values that a model allows.
struct Stencil {
  double spacing = 0;  // negative for one that looks backwards
  std::uint64_t is_one_sided = 0;
};

class StencilChoice {
 public:
  StencilChoice(const study::Study& study, const model::Variant& variant, const KernelPlan& kernel);

  // Nothing, if the model allows no values on either side.
  std::optional<Stencil> at(std::size_t point, std::size_t sensitivity, int level);

 private:
  [[nodiscard]] double scale(const model::Sensitivity& sensitivity,
                             std::span<const double> values) const;
  [[nodiscard]] bool is_time_of_switch(std::size_t sensitivity, std::span<double> values);
  bool allows(std::span<double> values, std::size_t offset, double shift);

  const model::Variant& variant_;
  model::PointParameters parameters_;
  expr::Program requirements_;
  expr::Program constants_;
  expr::Program switches_;
};

struct Slope {
  stats::Estimate value;
  stats::Estimate truncation;  // what the spacing adds to it
  bool has_heavy_tail = false;
  double paths = 0;
  double share_of_jumps = 1;  // of the paths, were all that differ as far out as the farthest
};

class DifferenceJob {
 public:
  // By point. They are all one-sided or all not, and differ only where the sweep moves the value.
  DifferenceJob(const model::Variant& variant, const KernelPlan& kernel, std::size_t sensitivity,
                std::span<const std::size_t> points, std::span<const Stencil> stencils,
                backend::Job& job);

  [[nodiscard]] Slope read(std::size_t observable, Stencil stencil,
                           const stats::PointSummary& summary) const;

 private:
  std::vector<RunDifference> slopes_;  // by observable
  std::vector<RunDifference> truncations_;
};

}  // namespace stiction::commands
