// The lanes layer on a CPU: the compiler's vector extensions, STICTION_VECTOR_BYTES wide.
//
// The few operations that the extensions lack are inline assembly on x86, the same text for AVX2
// and AVX-512, and loops elsewhere. <immintrin.h> would double the time to compile a model.
#pragma once

#include "kernels/lanes/scalar.hpp"

#if (STICTION_VECTOR_BYTES == 64 && defined(__AVX512F__)) || \
    (STICTION_VECTOR_BYTES == 32 && defined(__AVX2__) && defined(__FMA__))
#define STICTION_AVX 1
#else
#define STICTION_AVX 0
#endif

namespace stiction::kernel {

inline constexpr int vector_bytes = STICTION_VECTOR_BYTES;

using Doubles = double __attribute__((vector_size(vector_bytes)));
using Floats = float __attribute__((vector_size(vector_bytes)));
using HalfFloats = float __attribute__((vector_size(vector_bytes / 2)));
using Words = u32 __attribute__((vector_size(vector_bytes)));
using SignedWords = int __attribute__((vector_size(vector_bytes)));
using Longs = u64 __attribute__((vector_size(vector_bytes)));
using DoubleMask = decltype(Doubles{} < Doubles{});
using FloatMask = decltype(Floats{} < Floats{});

// One double for each lane of Floats. A vector wider than a register would compile poorly.
struct DoublePair {
  Doubles low;
  Doubles high;
};

struct FloatHalves {
  HalfFloats low;
  HalfFloats high;
};

template <>
struct Lanes<Doubles> {
  using Scalar = double;
  using Mask = DoubleMask;
  using Bits = Longs;
  using Wide = Doubles;
  using Float = Floats;
  static constexpr int width = vector_bytes / 8;
};

template <>
struct Lanes<Floats> {
  using Scalar = float;
  using Mask = FloatMask;
  using Bits = Words;
  using Wide = DoublePair;
  using Float = Floats;
  static constexpr int width = vector_bytes / 4;
};

// clang looks into this for a Dual of pairs, before it tests the constraints of an overload.
template <>
struct Lanes<DoublePair> : Lanes<Floats> {
  using Scalar = double;
};

template <class Real>
concept ManyLanes = (tangents<Real> == 0) && (Lanes<Real>::width > 1);

template <class M>
concept VectorMask = sizeof(M) == vector_bytes;

template <VectorMask M>
STICTION_INLINE M both(M a, M b) {
  return a & b;
}

template <VectorMask M>
STICTION_INLINE M either(M a, M b) {
  return a | b;
}

template <VectorMask M>
STICTION_INLINE M invert(M a) {
  return ~a;
}

template <VectorMask M>
STICTION_INLINE bool any(M mask) {
#if STICTION_AVX
  using Piece = int __attribute__((vector_size(32)));
  using FloatPiece = float __attribute__((vector_size(32)));
  struct Pieces {
    Piece at[vector_bytes / 32];
  };
  const auto pieces = bit_cast<Pieces>(mask);
  const Piece joined = pieces.at[0] | pieces.at[vector_bytes / 32 - 1];
  return __builtin_ia32_movmskps256(bit_cast<FloatPiece>(joined)) != 0;
#else
  const auto longs = bit_cast<Longs>(mask);
  u64 joined = 0;
  for (int i = 0; i < vector_bytes / 8; ++i) joined |= longs[i];
  return joined != 0;
#endif
}

template <VectorMask M>
STICTION_INLINE int only_lane(M mask) {
  constexpr int words = sizeof(mask[0]) / 4;  // of a lane
  u32 bits = 0;
#if STICTION_AVX
  using Piece = float __attribute__((vector_size(32)));
  struct Pieces {
    Piece at[vector_bytes / 32];
  };
  const auto pieces = bit_cast<Pieces>(mask);
  for (int i = 0; i < vector_bytes / 32; ++i)
    bits |= static_cast<u32>(__builtin_ia32_movmskps256(pieces.at[i])) << (8 * i);
#else
  for (int i = 0; i < vector_bytes / 4; ++i) bits |= (bit_cast<Words>(mask)[i] & 1U) << i;
#endif
  const int first = __builtin_ctz(bits);
  return bits >> first >> words == 0 ? first / words : -1;
}

template <ManyLanes Real>
STICTION_INLINE Real select(Mask<Real> mask, Real yes, Real no) {
  return mask ? yes : no;
}

template <ManyLanes Real>
STICTION_INLINE Real fma(Real a, Real b, Real c) {
#if STICTION_AVX && !defined(__clang__)
  // g++ shares equal calls of a builtin, as between a sine and its cosine, but not equal assembly.
  constexpr int current_rounding = 4;
  if constexpr (vector_bytes == 64 && sizeof(Scalar<Real>) == 8) {
    a = __builtin_ia32_vfmaddpd512_mask(a, b, c, 0xFF, current_rounding);
  } else if constexpr (vector_bytes == 64) {
    a = __builtin_ia32_vfmaddps512_mask(a, b, c, 0xFFFF, current_rounding);
  } else if constexpr (sizeof(Scalar<Real>) == 8) {
    a = __builtin_ia32_vfmaddpd256(a, b, c);
  } else {
    a = __builtin_ia32_vfmaddps256(a, b, c);
  }
#elif STICTION_AVX
  if constexpr (sizeof(Scalar<Real>) == 8) {
    asm("vfmadd213pd %2, %1, %0" : "+v"(a) : "v"(b), "vm"(c));
  } else {
    asm("vfmadd213ps %2, %1, %0" : "+v"(a) : "v"(b), "vm"(c));
  }
#else
  for (int i = 0; i < Lanes<Real>::width; ++i) a[i] = fma(a[i], b[i], c[i]);
#endif
  return a;
}

template <ManyLanes Real>
STICTION_INLINE Real sqrt(Real a) {
#if STICTION_AVX
  if constexpr (sizeof(Scalar<Real>) == 8) {
    asm("vsqrtpd %0, %0" : "+v"(a));
  } else {
    asm("vsqrtps %0, %0" : "+v"(a));
  }
#else
  for (int i = 0; i < Lanes<Real>::width; ++i) a[i] = sqrt(a[i]);
#endif
  return a;
}

#if STICTION_AVX
// The same bits as the general one. Where a bound is a literal, g++ would compare and blend.
template <ManyLanes Real>
STICTION_INLINE Real clamp(Real a, Real lower, Real upper) {
  Real raised;
  if constexpr (sizeof(Scalar<Real>) == 8) {
    asm("vmaxpd %2, %1, %0" : "=v"(raised) : "v"(lower), "v"(a));
    asm("vminpd %2, %1, %0" : "=v"(a) : "v"(upper), "v"(raised));
  } else {
    asm("vmaxps %2, %1, %0" : "=v"(raised) : "v"(lower), "v"(a));
    asm("vminps %2, %1, %0" : "=v"(a) : "v"(upper), "v"(raised));
  }
  return a;
}
#endif

// The full product of each lane's low 32 bits and the factor's.
STICTION_INLINE Longs multiply_low_words(Longs a, Longs factor) {
#if STICTION_AVX
  Longs product;
  asm("vpmuludq %2, %1, %0" : "=v"(product) : "v"(a), "vm"(factor));
  return product;
#else
  for (int i = 0; i < vector_bytes / 8; ++i) {
    a[i] = u64{static_cast<u32>(a[i])} * static_cast<u32>(factor[i]);
  }
  return a;
#endif
}

// Each lane's high 32 bits as its low ones. What is above them is junk. A shift would compete with
// the multiplications for a port.
STICTION_INLINE Longs lower_high_words(Longs a) {
#if STICTION_AVX
  Longs lowered;
  asm("vpshufd $0xF5, %1, %0" : "=v"(lowered) : "v"(a));
  return lowered;
#else
  return a >> 32;
#endif
}

// Deals the words out to the low halves of the lanes of two vectors, in an order of its own.
STICTION_INLINE void spread_words(Words words, Longs& one, Longs& other) {
#if STICTION_AVX
  asm("vpunpckldq %1, %1, %0" : "=v"(one) : "v"(words));
  asm("vpunpckhdq %1, %1, %0" : "=v"(other) : "v"(words));
#else
  one = bit_cast<Longs>(words);
  other = one >> 32;
#endif
}

// The low (0) or high (1) halves of the lanes, back in the order that spread_words found.
template <int Half>
STICTION_INLINE Words gather_words(Longs one, Longs other) {
#if STICTION_AVX
  Words words;
  asm("vshufps %3, %2, %1, %0" : "=v"(words) : "v"(one), "v"(other), "n"(Half == 0 ? 0x88 : 0xDD));
  return words;
#else
  return bit_cast<Words>(((one >> (32 * Half)) & 0xFFFFFFFFU) | ((other >> (32 * Half)) << 32));
#endif
}

template <ManyLanes Real>
STICTION_INLINE Scalar<Real> lane(const Real& value, int index) {
  return value[index];
}

template <ManyLanes Real>
STICTION_INLINE void set_lane(Real& value, int index, Scalar<Real> to) {
  value[index] = to;
}

STICTION_INLINE Doubles to_doubles(HalfFloats half) {
#if STICTION_AVX
  Doubles wide;
  asm("vcvtps2pd %1, %0" : "=v"(wide) : "vm"(half));
  return wide;
#else
  return __builtin_convertvector(half, Doubles);
#endif
}

STICTION_INLINE Doubles widen(Doubles value) { return value; }

STICTION_INLINE DoublePair widen(Floats value) {
  const auto halves = bit_cast<FloatHalves>(value);
  return {to_doubles(halves.low), to_doubles(halves.high)};
}

STICTION_INLINE void convert(Doubles from, Doubles& to) { to = from; }

STICTION_INLINE void convert(const DoublePair& from, Floats& to) {
  to = bit_cast<Floats>(FloatHalves{__builtin_convertvector(from.low, HalfFloats),
                                    __builtin_convertvector(from.high, HalfFloats)});
}

STICTION_INLINE DoublePair operator+(const DoublePair& a, const DoublePair& b) {
  return {a.low + b.low, a.high + b.high};
}

STICTION_INLINE DoublePair select(FloatMask mask, const DoublePair& yes, const DoublePair& no) {
  const DoublePair chosen = widen(mask ? Floats{} + 1.0F : Floats{});
  return {chosen.low > 0.0 ? yes.low : no.low, chosen.high > 0.0 ? yes.high : no.high};
}

STICTION_INLINE void load(const float* from, Floats& to) { __builtin_memcpy(&to, from, sizeof to); }
STICTION_INLINE void load(const u32* from, Words& to) { __builtin_memcpy(&to, from, sizeof to); }
STICTION_INLINE void load(const double* from, Doubles& to) {
  __builtin_memcpy(&to, from, sizeof to);
}
STICTION_INLINE void store(Floats from, float* to) { __builtin_memcpy(to, &from, sizeof from); }
STICTION_INLINE void store(Doubles from, double* to) { __builtin_memcpy(to, &from, sizeof from); }

STICTION_INLINE void load(const float* from, Doubles& to) {
  HalfFloats half;
  __builtin_memcpy(&half, from, sizeof half);
  to = to_doubles(half);
}

STICTION_INLINE void load(const double* from, DoublePair& to) {
  load(from, to.low);
  load(from + Lanes<Doubles>::width, to.high);
}

STICTION_INLINE void store(const DoublePair& from, double* to) {
  store(from.low, to);
  store(from.high, to + Lanes<Doubles>::width);
}

// Subtracting zero keeps -0, which adding it would lose.
STICTION_INLINE void fill(double from, Doubles& to) { to = from - Doubles{}; }
STICTION_INLINE void fill(double from, Floats& to) { to = static_cast<float>(from) - Floats{}; }
STICTION_INLINE void fill(double from, DoublePair& to) {
  to = {from - Doubles{}, from - Doubles{}};
}

STICTION_INLINE Floats signed_to_float(Words word) {
  return __builtin_convertvector(bit_cast<SignedWords>(word), Floats);
}

// AVX2 converts only signed words. The two halves are exact, and their sum is rounded once.
STICTION_INLINE Floats unsigned_to_float(Words word) {
#if STICTION_AVX && STICTION_VECTOR_BYTES == 32
  return fma(signed_to_float(word >> 16), Floats{} + 0x1p16F, signed_to_float(word & 0xFFFFU));
#else
  return __builtin_convertvector(word, Floats);
#endif
}

}  // namespace stiction::kernel
