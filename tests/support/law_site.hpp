// Calls a law's resolvent on one lane, with no model around it.
#pragma once

#include <functional>
#include <limits>

#include "support/samples.hpp"

namespace stiction::test {

using Precisions = ::testing::Types<float, double>;
using Curve = std::function<long double(long double)>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class Real>
inline constexpr double rounding = std::numeric_limits<Real>::epsilon();

// The nearest number of the precision, so that the law and its check see the same problem.
template <class Real>
double rounded(double value) {
  return static_cast<Real>(value);
}

template <class Real>
struct LawSite {
  Real h;
  const Real* c;
  Curve value;
  Curve slope;

  void function(const Real* argument, Real* out) const {
    out[0] = static_cast<Real>(value(*argument));
    out[1] = static_cast<Real>(slope(*argument));
  }
};

template <class Law, class Real>
Values resolved(double h, const Values& coefficients, const Values& z, const Curve& value = {},
                const Curve& slope = {}) {
  const std::vector<Real> c(coefficients.begin(), coefficients.end());
  std::vector<Real> x(z.begin(), z.end());
  Law::resolve(LawSite<Real>{static_cast<Real>(h), c.data(), value, slope}, x.data());
  return {x.begin(), x.end()};
}

inline double length(const Values& a) {
  double sum = 0;
  for (const double part : a) sum += part * part;
  return std::sqrt(sum);
}

inline double distance(Values a, const Values& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] -= b[i];
  return length(a);
}

template <class Real>
Values random_point(Random& random, std::size_t dimension, double size) {
  Values point(dimension);
  for (double& part : point) part = rounded<Real>(random.between(-size, size));
  return point;
}

// A path fails only if its state is not finite, so no law may turn such a state into a number.
template <class Law, class Real>
Verdict keeps_failures(const Values& coefficients, std::size_t dimension, const Curve& value = {},
                       const Curve& slope = {}) {
  for (const double bad : {not_a_number, infinity, -infinity}) {
    for (std::size_t i = 0; i < dimension; ++i) {
      Values z(dimension, 0.25);
      z[i] = bad;
      if (std::isfinite(length(resolved<Law, Real>(0.125, coefficients, z, value, slope)))) {
        return ::testing::AssertionFailure() << bad << " is hidden in variable " << i;
      }
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace stiction::test
