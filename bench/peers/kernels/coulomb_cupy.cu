// The Coulomb oscillator as a CuPy user would write it: all in double precision. `steps` is even.
#include <curand_kernel.h>

extern "C" __global__ void oscillate(unsigned long long seed, int steps, double h, double kept,
                                     double spring, double kick, double grip, double m, double k,
                                     double* energies) {
  const unsigned path = blockIdx.x * blockDim.x + threadIdx.x;
  curandStatePhilox4_32_10_t state;
  curand_init(seed, path, 0, &state);
  double x = 0;
  double v = 0;
  const auto step = [&](double gaussian) {
    const double free = kept * v - spring * x + kick * gaussian;
    x += h * v;
    v = free - fmin(fmax(free, -grip), grip);
  };
  for (int n = 0; n < steps; n += 2) {
    const double2 gaussians = curand_normal2_double(&state);
    step(gaussians.x);
    step(gaussians.y);
  }
  energies[path] = (m * v * v + k * x * x) / 2;
}
