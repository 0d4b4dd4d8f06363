// Dual numbers: a value and its tangents, the derivatives in N directions, with the operations of
// the lanes layer. Schemes, laws and trackers that compute with them integrate the variational
// equations. The value has the same bits as without them.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

template <class Plain, int N>
struct Dual {
  Plain value;
  Plain tangent[N];
};

template <class Plain, int N>
inline constexpr int tangents<Dual<Plain, N>> = N;

template <class Plain, int N>
struct Lanes<Dual<Plain, N>> {
  using Scalar = Dual<typename Lanes<Plain>::Scalar, N>;
  using Mask = typename Lanes<Plain>::Mask;
  using Wide = Dual<typename Lanes<Plain>::Wide, N>;
  using Float = typename Lanes<Plain>::Float;
  static constexpr int width = Lanes<Plain>::width;
};

template <int N, class Plain, class Tangent>
STICTION_INLINE Dual<Plain, N> make_dual(Plain value, Tangent tangent) {
  Dual<Plain, N> made;
  made.value = value;
  for (int k = 0; k < N; ++k) made.tangent[k] = tangent(k);
  return made;
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> operator+(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  return make_dual<N>(a.value + b.value, [&](int k) { return a.tangent[k] + b.tangent[k]; });
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> operator-(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  return make_dual<N>(a.value - b.value, [&](int k) { return a.tangent[k] - b.tangent[k]; });
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> operator-(const Dual<Plain, N>& a) {
  return make_dual<N>(-a.value, [&](int k) { return -a.tangent[k]; });
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> operator*(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  return make_dual<N>(a.value * b.value,
                      [&](int k) { return fma(a.tangent[k], b.value, a.value * b.tangent[k]); });
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> operator/(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  const Plain ratio = a.value / b.value;
  return make_dual<N>(ratio,
                      [&](int k) { return fma(-ratio, b.tangent[k], a.tangent[k]) / b.value; });
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> fma(const Dual<Plain, N>& a, const Dual<Plain, N>& b,
                                   const Dual<Plain, N>& c) {
  Dual<Plain, N> sum = a * b + c;
  sum.value = fma(a.value, b.value, c.value);
  return sum;
}

template <class Plain, int N>
STICTION_INLINE Mask<Plain> operator<(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  return a.value < b.value;
}
template <class Plain, int N>
STICTION_INLINE Mask<Plain> operator<=(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  return a.value <= b.value;
}
template <class Plain, int N>
STICTION_INLINE Mask<Plain> operator>(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  return a.value > b.value;
}
template <class Plain, int N>
STICTION_INLINE Mask<Plain> operator>=(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  return a.value >= b.value;
}
template <class Plain, int N>
STICTION_INLINE Mask<Plain> operator==(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  return a.value == b.value;
}
template <class Plain, int N>
STICTION_INLINE Mask<Plain> operator!=(const Dual<Plain, N>& a, const Dual<Plain, N>& b) {
  return a.value != b.value;
}

template <class Choice, class Plain, int N>
STICTION_INLINE Dual<Plain, N> select(Choice mask, const Dual<Plain, N>& yes,
                                      const Dual<Plain, N>& no) {
  return make_dual<N>(select(mask, yes.value, no.value),
                      [&](int k) { return select(mask, yes.tangent[k], no.tangent[k]); });
}

template <class Plain, int N>
STICTION_INLINE Scalar<Dual<Plain, N>> lane(const Dual<Plain, N>& a, int index) {
  return make_dual<N>(lane(a.value, index), [&](int k) { return lane(a.tangent[k], index); });
}

template <class Plain, int N>
STICTION_INLINE void set_lane(Dual<Plain, N>& a, int index, const Scalar<Dual<Plain, N>>& to) {
  set_lane(a.value, index, to.value);
  for (int k = 0; k < N; ++k) set_lane(a.tangent[k], index, to.tangent[k]);
}

template <class Plain, int N>
STICTION_INLINE Wide<Dual<Plain, N>> widen(const Dual<Plain, N>& a) {
  return make_dual<N>(widen(a.value), [&](int k) { return widen(a.tangent[k]); });
}

template <class From, class Plain, int N>
STICTION_INLINE void convert(const Dual<From, N>& from, Dual<Plain, N>& to) {
  convert(from.value, to.value);
  for (int k = 0; k < N; ++k) convert(from.tangent[k], to.tangent[k]);
}

// What is filled, loaded or stored is the value alone.
template <class Plain, int N>
STICTION_INLINE void fill(double from, Dual<Plain, N>& to) {
  fill(from, to.value);
  for (Plain& tangent : to.tangent) fill(0.0, tangent);
}

template <class Plain, int N>
STICTION_INLINE void load(const float* from, Dual<Plain, N>& to) {
  fill(0.0, to);
  load(from, to.value);
}

template <class Plain, int N>
STICTION_INLINE void store(const Dual<Plain, N>& from, double* to) {
  store(from.value, to);
}

}  // namespace stiction::kernel
