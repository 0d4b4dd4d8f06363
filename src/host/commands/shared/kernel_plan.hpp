// A model's kernel, from which jobs are made for any grid and any values of the parameters.
#pragma once

#include <functional>
#include <span>

#include "host/backend/job.hpp"
#include "host/codegen/kernel_source.hpp"
#include "host/study/study.hpp"

namespace stiction::commands {

// Its methods throw InputError for a study past the limits on size.
class KernelPlan {
 public:
  struct Kind {
    model::Precision precision = model::Precision::Double;
    model::Increments increments = model::Increments::Gaussian;
    const model::Convergence* convergence = nullptr;
    std::span<const model::Sensitivity> sensitivities = {};
    bool uses_sobol = false;
    bool has_curves = false;
  };

  KernelPlan(const study::Study& study, const model::Model& model,
             std::span<const model::Observable> observables, const Kind& kind);

  // Changes the parameters of one repeat of the point at `place`.
  using Adjust = std::function<void(std::size_t place, std::size_t repeat, std::span<double>)>;

  // With no columns yet. `model` may differ from the first only in its run-time values.
  [[nodiscard]] backend::Job job(const model::Model& model, const model::Grid& grid,
                                 std::span<const std::size_t> points, std::size_t repeats = 1,
                                 const Adjust& adjust = {}) const;

  [[nodiscard]] const codegen::KernelSource& source() const { return source_; }
  [[nodiscard]] const backend::StepCost& cost() const { return cost_; }

 private:
  const study::Study& study_;
  codegen::KernelSource source_;
  backend::StepCost cost_;
  bool uses_sobol_;
  bool has_curves_;
};

}  // namespace stiction::commands
