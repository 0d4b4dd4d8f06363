// The lanes layer with one lane: a CUDA thread, or the host evaluating one number.
#pragma once

#include "kernels/lanes/platform.hpp"

namespace stiction::kernel {

// Specialised for every type that kernels compute with:
//   Scalar  the type of one lane
//   Mask    the result of a comparison
//   Bits    unsigned integers of the same size
//   Wide    as many lanes, in double precision
//   Float   the lanes in which Gaussians are made: at least as many as there are here
template <class Real>
struct Lanes;

template <>
struct Lanes<double> {
  using Scalar = double;
  using Mask = bool;
  using Bits = u64;
  using Wide = double;
  using Float = float;
  static constexpr int width = 1;
};

template <>
struct Lanes<float> {
  using Scalar = float;
  using Mask = bool;
  using Bits = u32;
  using Wide = double;
  using Float = float;
  static constexpr int width = 1;
};

template <class Real>
using Scalar = typename Lanes<Real>::Scalar;
template <class Real>
using Mask = typename Lanes<Real>::Mask;
template <class Real>
using Bits = typename Lanes<Real>::Bits;
template <class Real>
using Wide = typename Lanes<Real>::Wide;

// The derivatives that a number carries beside its value: none, unless it is a Dual.
template <class Real>
inline constexpr int tangents = 0;

template <class Real>
concept OneLane = Lanes<Real>::width == 1 && tangents<Real> == 0;

STICTION_INLINE bool both(bool a, bool b) { return a && b; }
STICTION_INLINE bool either(bool a, bool b) { return a || b; }
STICTION_INLINE bool invert(bool a) { return !a; }
STICTION_INLINE bool any(bool a) { return a; }
// Of a mask in which some lane is set: its number, or -1 if there are several.
STICTION_INLINE int only_lane(bool /*mask*/) { return 0; }

// NVRTC turns `a < b ? a : b` into min.f64, which treats -0 and NaN unlike a CPU. It cannot see
// through the inline assembly.
STICTION_INLINE double select(bool mask, double yes, double no) {
#if defined(__CUDA_ARCH__)
  double chosen;
  asm("{.reg .pred p; setp.ne.b32 p, %3, 0; selp.f64 %0, %1, %2, p;}"
      : "=d"(chosen)
      : "d"(yes), "d"(no), "r"(static_cast<int>(mask)));
  return chosen;
#else
  return mask ? yes : no;
#endif
}

STICTION_INLINE float select(bool mask, float yes, float no) {
#if defined(__CUDA_ARCH__)
  float chosen;
  asm("{.reg .pred p; setp.ne.b32 p, %3, 0; selp.f32 %0, %1, %2, p;}"
      : "=f"(chosen)
      : "f"(yes), "f"(no), "r"(static_cast<int>(mask)));
  return chosen;
#else
  return mask ? yes : no;
#endif
}

#if defined(__CUDA_ARCH__)
STICTION_INLINE double fma(double a, double b, double c) { return __fma_rn(a, b, c); }
STICTION_INLINE float fma(float a, float b, float c) { return __fmaf_rn(a, b, c); }
STICTION_INLINE double sqrt(double a) { return __dsqrt_rn(a); }
STICTION_INLINE float sqrt(float a) { return __fsqrt_rn(a); }
#else
STICTION_INLINE double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
STICTION_INLINE float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
STICTION_INLINE double sqrt(double a) { return __builtin_sqrt(a); }
STICTION_INLINE float sqrt(float a) { return __builtin_sqrtf(a); }
#endif

template <OneLane Real>
STICTION_INLINE Real lane(Real value, int /*index*/) {
  return value;
}

template <OneLane Real>
STICTION_INLINE void set_lane(Real& value, int /*index*/, Scalar<Real> to) {
  value = to;
}

template <OneLane Real>
STICTION_INLINE double widen(Real value) {
  return value;
}

STICTION_INLINE void convert(double from, double& to) { to = from; }
STICTION_INLINE void convert(double from, float& to) { to = static_cast<float>(from); }

template <OneLane Real>
STICTION_INLINE void load(const float* from, Real& to) {
  to = *from;
}

STICTION_INLINE void load(const double* from, double& to) { to = *from; }
STICTION_INLINE void store(double from, double* to) { *to = from; }
STICTION_INLINE void store(float from, float* to) { *to = from; }
STICTION_INLINE void load(const u32* from, u32& to) { to = *from; }
STICTION_INLINE void fill(double from, double& to) { to = from; }
STICTION_INLINE void fill(double from, float& to) { to = static_cast<float>(from); }

STICTION_INLINE float unsigned_to_float(u32 word) { return static_cast<float>(word); }
STICTION_INLINE float signed_to_float(u32 word) {
  return static_cast<float>(static_cast<int>(word));
}

}  // namespace stiction::kernel
