// The entry point on a GPU, one thread a path. It follows the generated source, which defines
// Model, Number, WithTangents and Job.
#pragma once

#include "kernels/loop/span.hpp"

extern "C" __global__ void __launch_bounds__(stiction::kernel::threads_per_block)
    stiction_advance(const __grid_constant__ stiction::kernel::Launch launch) {
  using namespace stiction::kernel;
  const u32 lane = blockIdx.x * blockDim.x + threadIdx.x;
  using Real = WithTangents<Number>;
  if (lane < launch.lanes) advance_block<Job<Real>, Model, Real>(launch, lane);
}
