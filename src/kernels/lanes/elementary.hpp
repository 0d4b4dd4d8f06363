// exp, log, sin and cos, within two units in the last place and with the same bits everywhere.
// Each reduces its argument and sums a series. The functions built on them lose a little more.
#pragma once

#include "kernels/lanes/lanes.hpp"
#include "kernels/lanes/library.hpp"

namespace stiction::kernel {
namespace elementary {

// Adding this rounds to an integer, which is left in the low bits of the sum.
template <class Real>
STICTION_INLINE Real rounder() {
  return splat<Real>(1.5 / epsilon<Real>);
}

template <class Real>
STICTION_INLINE Real by_precision(double for_double, double for_single) {
  return splat<Real>(is_double<Real> ? for_double : for_single);
}

template <class Real>
STICTION_INLINE Real ln2_head() {
  return by_precision<Real>(0x1.62e42fefa39efp-1, 0x1.62e43p-1);
}

template <class Real>
STICTION_INLINE Real ln2_tail() {
  return by_precision<Real>(0x1.abc9e3b39803fp-56, -0x1.05c61p-29);
}

template <class Real>
STICTION_INLINE Real power_of_two(Real integer) {
  const Bits<Real> exponent = bit_cast<Bits<Real>>(integer + rounder<Real>())
                              << fraction_bits<Real>;
  return bit_cast<Real>(exponent + bit_cast<Bits<Real>>(splat<Real>(1.0)));
}

// sin(x + quarter_turns * pi/2). The three-part pi/2 is exact enough up to `reach`.
template <class Real>
STICTION_INLINE Real shifted_sine(Real x, int quarter_turns) {
  const Real rounded = fma(x, splat<Real>(0x1.45f306dc9c883p-1), rounder<Real>());
  const Real turns = rounder<Real>() - rounded;
  Real r = fma(turns, by_precision<Real>(0x1.921fb54442d18p+0, 0x1.921fb6p+0), x);
  r = fma(turns, by_precision<Real>(0x1.1a62633145c07p-54, -0x1.777a5cp-25), r);
  r = fma(turns, by_precision<Real>(-0x1.f1976b7ed8fbcp-110, -0x1.ee59dap-50), r);
  const Real square = r * r;
  Real odd;
  Real even;
  if constexpr (is_double<Real>) {
    // Chebyshev fits up to pi/4 and 2% beyond, good to a sixth of the last place.
    odd = polynomial(square, 1.5912461499839467e-10, -2.505105158684691e-08, 2.7557315709635293e-06,
                     -0.00019841269835985584, 0.008333333333330428, -0.16666666666666663);
    even =
        polynomial(square, -1.1379086634729478e-11, 2.0876096058995368e-09, -2.755731702592346e-07,
                   2.4801587298282115e-05, -0.001388888888888707, 0.041666666666666664, -0.5, 1.0);
  } else {
    odd = polynomial(square, 1 / 362880.0, -1 / 5040.0, 1 / 120.0, -1 / 6.0);
    even = polynomial(square, -1 / 3628800.0, 1 / 40320.0, -1 / 720.0, 1 / 24.0, -0.5, 1.0);
  }
  const Bits<Real> quadrant = bit_cast<Bits<Real>>(rounded) + static_cast<u32>(quarter_turns);
  const Real magnitude = select((quadrant & 1U) == 0U, fma(odd, square * r, r), even);
  const Bits<Real> flip = (quadrant >> 1) << (8 * sizeof(Scalar<Real>) - 1);
  return bit_cast<Real>(bit_cast<Bits<Real>>(magnitude) ^ flip);
}

template <class Real>
inline constexpr double reach = is_double<Real> ? 0x1p46 : 0x1p16;

inline STICTION_OUTLINE double far_sine(double x, int quarter_turns) {
  if (abs(x) <= reach<double>) return shifted_sine(x, quarter_turns);
  return quarter_turns == 0 ? STICTION_LIBRARY(sin)(x) : STICTION_LIBRARY(cos)(x);
}

template <class Real>
STICTION_INLINE bool is_out_of_reach(Real x) {
  return __builtin_expect(any(abs(x) > splat<Real>(reach<Real>)), 0);
}

// `near` is the shifted sine, which stands wherever x is within reach.
template <class Real>
STICTION_OUTLINE Real mended(Real near, Real x, int quarter_turns) {
  return select(abs(x) > splat<Real>(reach<Real>),
                each_lane([=](double a, double) { return far_sine(a, quarter_turns); }, x), near);
}

template <class Real>
STICTION_INLINE Real sine(Real x, int quarter_turns) {
  const Real near = shifted_sine(x, quarter_turns);
  return is_out_of_reach(x) ? mended(near, x, quarter_turns) : near;
}

// Within this of 0, exp(x) - 1 cancels, and the series below has converged.
inline constexpr double exprel_reach = 0.7;

// The sum over k of x^k / (k! (k + m)).
template <class Real>
STICTION_INLINE Real exprel_series(Real x, double m) {
  Real sum = zero<Real>();
  double factorial = is_double<Real> ? 1307674368000.0 : 40320.0;
  STICTION_UNROLLED
  for (int k = is_double<Real> ? 15 : 8; k > 0; --k) {
    sum = fma(sum, x, splat<Real>(1 / (factorial * (k + m))));
    factorial /= k;
  }
  return fma(sum, x, splat<Real>(1 / m));
}

}  // namespace elementary

template <class Real>
STICTION_INLINE Real sin(Real x) {
  return elementary::sine(x, 0);
}

template <class Real>
STICTION_INLINE Real cos(Real x) {
  return elementary::sine(x, 1);
}

// With no branch between the two, the compiler sums their series once.
template <class Real>
STICTION_INLINE void sin_and_cos(Real x, Real& sine, Real& cosine) {
  using namespace elementary;
  sine = shifted_sine(x, 0);
  cosine = shifted_sine(x, 1);
  if (!is_out_of_reach(x)) return;
  sine = mended(sine, x, 0);
  cosine = mended(cosine, x, 1);
}

template <class Real>
STICTION_INLINE Real exp(Real x) {
  using namespace elementary;
  x = clamp(x, by_precision<Real>(-750, -105), by_precision<Real>(710, 89));
  const Real k = fma(x, splat<Real>(0x1.71547652b82fep+0), rounder<Real>()) - rounder<Real>();
  const Real r = fma(-k, ln2_tail<Real>(), fma(-k, ln2_head<Real>(), x));
  Real series;
  if constexpr (is_double<Real>) {
    series = polynomial(r, 1 / 6227020800.0, 1 / 479001600.0, 1 / 39916800.0, 1 / 3628800.0,
                        1 / 362880.0, 1 / 40320.0, 1 / 5040.0, 1 / 720.0, 1 / 120.0, 1 / 24.0,
                        1 / 6.0, 0.5, 1.0, 1.0);
  } else {
    series = polynomial(r, 1 / 5040.0, 1 / 720.0, 1 / 120.0, 1 / 24.0, 1 / 6.0, 0.5, 1.0, 1.0);
  }
  // Two factors, because 2^k itself overflows or is subnormal at the ends of the range.
  const Real half = fma(k, splat<Real>(0.5), rounder<Real>()) - rounder<Real>();
  return series * power_of_two(half) * power_of_two(k - half);
}

template <class Real>
STICTION_INLINE Real log(Real x) {
  using namespace elementary;
  const Mask<Real> subnormal = x < by_precision<Real>(0x1p-1022, 0x1p-126);
  const Real normal = select(subnormal, x * splat<Real>(0x1p64), x);

  // normal = 2^k (1 + f), with 1 + f between the roots of 1/2 and 2.
  const auto one = bit_cast<Bits<Real>>(splat<Real>(1.0));
  const auto root_half = bit_cast<Bits<Real>>(splat<Real>(0x1.6a09e667f3bcdp-1));
  const Bits<Real> biased =
      (bit_cast<Bits<Real>>(normal) + (one - root_half)) >> fraction_bits<Real>;
  const Real f =
      bit_cast<Real>(bit_cast<Bits<Real>>(normal) + one - (biased << fraction_bits<Real>)) -
      splat<Real>(1.0);
  const Real k = bit_cast<Real>(biased | bit_cast<Bits<Real>>(rounder<Real>())) - rounder<Real>() -
                 by_precision<Real>(1023, 127) - select(subnormal, splat<Real>(64), zero<Real>());

  // log(1 + f) = 2 atanh(s), and 2 s = f - s f.
  const Real s = f / (splat<Real>(2.0) + f);
  const Real square = s * s;
  Real series;
  if constexpr (is_double<Real>) {
    series = polynomial(square, 2 / 21.0, 2 / 19.0, 2 / 17.0, 2 / 15.0, 2 / 13.0, 2 / 11.0, 2 / 9.0,
                        2 / 7.0, 2 / 5.0, 2 / 3.0);
  } else {
    series = polynomial(square, 2 / 9.0, 2 / 7.0, 2 / 5.0, 2 / 3.0);
  }
  const Real logarithm =
      fma(k, ln2_head<Real>(), fma(k, ln2_tail<Real>(), fma(s, fma(series, square, -f), f)));
  const Real special = select(x == zero<Real>(), -infinity<Real>(),
                              select(x < zero<Real>(), not_a_number<Real>(), x));
  return select(both(x > zero<Real>(), x < infinity<Real>()), logarithm, special);
}

// A power of ten gives its exponent exactly, so that floor(log10(1000)) is 3.
template <class Real>
STICTION_INLINE Real log10(Real x) {
  using namespace elementary;
  const Real value = log(x) * splat<Real>(0.4342944819032518);
  const Real whole = (value + rounder<Real>()) - rounder<Real>();
  return select(abs(value - whole) <= splat<Real>(2 * epsilon<Real>) * abs(whole), whole, value);
}

// The second term restores what the sum has rounded away.
template <class Real>
STICTION_INLINE Real log1p(Real x) {
  const Real sum = splat<Real>(1.0) + x;
  const Real value = log(sum);
  return select(is_finite(value), value + (x - (sum - splat<Real>(1.0))) / sum, value);
}

template <class Real>
STICTION_INLINE Real expm1(Real x) {
  using namespace elementary;
  return select(abs(x) < splat<Real>(exprel_reach), x * exprel_series(x, 1),
                exp(x) - splat<Real>(1.0));
}

// The derivative of that order of (exp(x) - 1) / x, which is the integral of s^order exp(s x) over
// s from 0 to 1. The order is a small whole number, and the same in all lanes.
template <class Real>
STICTION_INLINE Real exprel(Real x, Real order) {
  using namespace elementary;
  const int last = static_cast<int>(lane(order, 0));
  const Real growth = exp(x);
  Real far = (growth - splat<Real>(1.0)) / x;
  for (int n = 1; n <= last; ++n) far = (growth - splat<Real>(n) * far) / x;
  return select(abs(x) < splat<Real>(exprel_reach), exprel_series(x, last + 1),
                select(growth == infinity<Real>(), growth, far));
}

// Neither argument is squared, which could overflow or underflow.
template <class Real>
STICTION_INLINE Real hypot(Real a, Real b) {
  const Real longer = max(abs(a), abs(b));
  const Real ratio = min(abs(a), abs(b)) / longer;
  return select(is_nan(ratio), longer, longer * sqrt(fma(ratio, ratio, splat<Real>(1.0))));
}

}  // namespace stiction::kernel
