// From a model to the source of its kernel. Only the model's own functions are printed; schemes,
// laws and loops are the templates of src/kernels. The same text serves every backend.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/model/builder.hpp"
#include "host/model/convergence.hpp"

namespace stiction::codegen {

struct KernelSource {
  std::string text;

  // What the host works out for the kernel: for each sweep point, and for each row of a time table.
  // Each value is followed by its derivative for each sensitivity.
  std::vector<expr::Expr> point_constants;
  std::vector<expr::Expr> signals;

  std::int64_t steps_per_counter = 0;  // of its noise
  bool has_every_row = true;           // in its time tables

  std::size_t carried = 0;          // columns of Launch::carried
  std::size_t operations = 0;       // statements printed
  std::size_t step_operations = 0;  // those of them that run at every step
  std::size_t working_values = 0;   // that a path keeps on the stack
};

// Without a `convergence`, the kernel is a plain run's, which may have `sensitivities` and
// `curves`.
KernelSource generate_kernel(const model::Model& model,
                             std::span<const model::Observable> observables,
                             const model::Convergence* convergence,
                             std::span<const model::Sensitivity> sensitivities,
                             model::Precision precision, model::Increments increments,
                             bool uses_sobol = false, std::span<const model::Curve> curves = {});

}  // namespace stiction::codegen
