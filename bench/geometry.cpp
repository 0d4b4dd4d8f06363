// The speed of Brownian motion on the sphere.
#include <cmath>

#include "comparison.hpp"

namespace stiction::bench {
namespace {

constexpr const char* sphere = R"({
  "model": {
    "equations": ["dx = dW1", "dy = dW2", "dz = dW3"],
    "constraints": [{"sphere": ["x", "y", "z"], "radius": 1}],
    "initial": {"z": 1}
  },
  "time": {"end": 1, "steps": 1, "outputs": 1},
  "observe": {"z": "z"}
})";

// Along the old normal, as stiction does by default.
double plain_height(PlainNoise& noise, int steps) {
  const double root_h = std::sqrt(1.0 / steps);
  double x = 0;
  double y = 0;
  double z = 1;
  for (int n = 0; n < steps; ++n) {
    double dx = root_h * noise();
    double dy = root_h * noise();
    double dz = root_h * noise();
    const double outward = dx * x + dy * y + dz * z;
    dx -= outward * x;
    dy -= outward * y;
    dz -= outward * z;
    const double height = std::sqrt(1 - (dx * dx + dy * dy + dz * dz));
    x = dx + height * x;
    y = dy + height * y;
    z = dz + height * z;
  }
  return z;
}

BENCHMARK_CAPTURE(compare, sphere_walk,
                  Comparison{"Brownian motion on the sphere, 1024 steps", sphere, "z", 1024,
                             plain_height, 15, 600})
    ->Apply(in_rounds);

}  // namespace
}  // namespace stiction::bench
