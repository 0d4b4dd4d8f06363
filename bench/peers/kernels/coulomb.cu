// The Coulomb oscillator alone on a GPU: one thread a path, with curand_normal4 for the noise.
#include <curand_kernel.h>

#include <cmath>
#include <cstdio>

#include "oscillator.hpp"

constexpr unsigned threads = 128;

extern "C" __global__ void __launch_bounds__(threads)
    oscillate(Oscillator model, unsigned long long seed, int steps, double* total) {
  curandStatePhilox4_32_10_t state;
  curand_init(seed, blockIdx.x * threads + threadIdx.x, 0, &state);
  double x = 0;
  double v = 0;
  const auto step = [&](float gaussian) {
    const double free = model.kept * v - model.spring * x + model.kick * gaussian;
    x += model.h * v;
    v = fabs(free) > model.grip ? free - copysign(model.grip, free) : 0;
  };
  for (int n = 0; n < steps; n += 4) {
    const float4 gaussians = curand_normal4(&state);
    step(gaussians.x);
    step(gaussians.y);
    step(gaussians.z);
    step(gaussians.w);
  }
  double energy = (model.m * v * v + model.k * x * x) / 2;
  for (int gap = 16; gap > 0; gap /= 2) energy += __shfl_down_sync(~0U, energy, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(total, energy);
}

// `paths` is a multiple of `threads`, and `steps` of 4. If the GPU fails, it says so and gives NaN.
extern "C" double mean_energy(const Oscillator* model, unsigned long long seed, int paths,
                              int steps) {
  static double* total = nullptr;
  cudaError_t status = total != nullptr ? cudaSuccess : cudaMalloc(&total, sizeof *total);
  if (status == cudaSuccess) status = cudaMemset(total, 0, sizeof *total);
  if (status == cudaSuccess) {
    oscillate<<<paths / threads, threads>>>(*model, seed, steps, total);
    status = cudaGetLastError();
  }
  double sum = 0;
  if (status == cudaSuccess) status = cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
  if (status == cudaSuccess) return sum / paths;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  return std::nan("");
}
