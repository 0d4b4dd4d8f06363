// The entry point on a CPU. It follows the generated source, which defines Model, Number,
// WithTangents and Job.
#pragma once

#include "kernels/loop/span.hpp"

namespace stiction::kernel {

template <class Number>
struct VectorOf {
  using Type = Doubles;
};

template <>
struct VectorOf<float> {
  using Type = Floats;
};

}  // namespace stiction::kernel

extern "C" __attribute__((visibility("default"), flatten)) void stiction_advance(
    const stiction::kernel::Launch* given) {
  using namespace stiction::kernel;
  using Real = WithTangents<VectorOf<Number>::Type>;
  // A local copy, which the compiler knows that no store can change.
  const Launch launch = *given;
  for (u32 first = 0; first < launch.lanes; first += Block<Model, Real>::lanes) {
    advance_block<Job<Real>, Model, Real>(launch, first);
  }
}
