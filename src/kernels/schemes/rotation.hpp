// The free flight of rigid bodies over one step, by the Lie-group recursion of Bou-Rabee and Owhadi
// (2009, section 5). Their spatial form, in section 6, prints +h omega where the action gives -h
// omega, and as printed it loses energy.
//
// With Q the body's angular momentum and I its inertia, it solves B(h xi) I xi = Q, and sets
// R' = R tau(h xi) and L' = tau(h xi)^T Q. For a = h xi both maps have the form
//   tau(a) = Id + linear [a] + quadratic [a]^2
//   B(a) z = z + a x z / 2 + along a (a . z) - across |a|^2 z
#pragma once

#include "kernels/lanes/elementary.hpp"
#include "kernels/solvers/newton.hpp"
#include "kernels/step.hpp"

namespace stiction::kernel {

template <class Real>
struct MapCoefficients {
  Real linear;
  Real quadratic;
  Real along;
  Real across;
};

struct CayleyMap {
  template <class Real>
  static STICTION_INLINE MapCoefficients<Real> at(Real squared_angle) {
    const Real linear = splat<Real>(4.0) / (splat<Real>(4.0) + squared_angle);
    return {linear, splat<Real>(0.5) * linear, splat<Real>(0.25), zero<Real>()};
  }
};

struct ExponentialMap {
  template <class Real>
  static STICTION_INLINE MapCoefficients<Real> at(Real squared_angle) {
    const Real half = splat<Real>(0.5) * sqrt(squared_angle);
    const Real cosine = cos(half);
    const Real sinc = select(half > zero<Real>(), sin(half) / half, splat<Real>(1.0));
    const Real k = select(squared_angle < splat<Real>(1e-4),
                          splat<Real>(1 / 12.0) + splat<Real>(1 / 720.0) * squared_angle,
                          (sinc - cosine) / (sinc * squared_angle));
    return {sinc * cosine, splat<Real>(0.5) * sinc * sinc, k, k};
  }
};

template <class Real>
STICTION_INLINE void cross(const Real* a, const Real* b, Real* product) {
  product[0] = a[1] * b[2] - a[2] * b[1];
  product[1] = a[2] * b[0] - a[0] * b[2];
  product[2] = a[0] * b[1] - a[1] * b[0];
}

// Where the parts of one body lie in its run of the state. R is by rows.
namespace body {
inline constexpr int position = 0;
inline constexpr int momentum = 3;
inline constexpr int rotation = 6;
inline constexpr int spin = 15;
inline constexpr int size = 18;
}  // namespace body

template <class Dynamics>
struct RigidBodies {
  static constexpr int bodies = Dynamics::states / body::size;
  static constexpr int freedoms = 6 * bodies;

  // The state that holds the momentum of one degree of freedom.
  static STICTION_INLINE int momentum_of(int freedom) {
    return freedom / 6 * body::size + (freedom % 6 < 3 ? body::momentum : body::spin) + freedom % 3;
  }

  template <class Real>
  static STICTION_INLINE void fly(const Step<Real>& step, Real* x) {
    Real inverse_masses[freedoms];
    Dynamics::inverse_masses(step.begin, no_values<Real>(), no_values<Real>(), inverse_masses);
    STICTION_UNROLL_ON_GPU(bodies <= 2 ? 2 : 1)
    for (int b = 0; b < bodies; ++b) {
      Real* own = x + b * body::size;
      const Real* inverse = inverse_masses + 6 * b;
      for (int i = 0; i < 3; ++i) {
        own[body::position + i] =
            own[body::position + i] + step.h * (inverse[i] * own[body::momentum + i]);
      }
      turn(step.h, inverse + 3, own + body::rotation, own + body::spin);
    }
  }

 private:
  using Map = typename Dynamics::Map;

  template <class Real>
  static STICTION_INLINE void turn(Real h, const Real* inverse_inertia, Real* rotation,
                                   Real* spin) {
    // The unknown is z = I xi, whose equation is well scaled however thin the body.
    Real reach[3];
    Real z[3];
    for (int i = 0; i < 3; ++i) reach[i] = h * inverse_inertia[i];
    copy<3>(spin, z);
    newton<3>(z, zero<Real>(), [&](const Real* guess, Real* correction) {
      correct(reach, spin, guess, correction);
    });

    Real a[3];
    for (int i = 0; i < 3; ++i) a[i] = reach[i] * z[i];
    const MapCoefficients<Real> map = Map::at(dot<3>(a, a));
    turn_back(map, a, spin);
    turn_back(map, a, rotation);
    turn_back(map, a, rotation + 3);
    square_up(rotation);
  }

  // Newton's correction. The exponential map's k is taken as constant, which costs an iteration at
  // most.
  template <class Real>
  static STICTION_INLINE void correct(const Real* reach, const Real* spin, const Real* z,
                                      Real* correction) {
    const Real half = splat<Real>(0.5);
    Real a[3];
    Real turned[3];
    for (int i = 0; i < 3; ++i) a[i] = reach[i] * z[i];
    cross(a, z, turned);
    const Real squared_angle = dot<3>(a, a);
    const MapCoefficients<Real> map = Map::at(squared_angle);
    const Real pull = map.along * dot<3>(a, z);
    const Real kept = splat<Real>(1.0) - map.across * squared_angle;

    Real residual[3];
    Real columns[3][3];
    for (int j = 0; j < 3; ++j) {
      residual[j] = (kept * z[j] - spin[j]) + (half * turned[j] + pull * a[j]);
      for (int i = 0; i < 3; ++i) {
        columns[j][i] = (a[j] + a[j]) * (map.along * a[i] - map.across * reach[j] * z[i]);
      }
      const int next = (j + 1) % 3;
      const int last = (j + 2) % 3;
      columns[j][j] = columns[j][j] + (kept + pull * reach[j]);
      columns[j][next] = columns[j][next] + half * (a[last] - reach[j] * z[last]);
      columns[j][last] = columns[j][last] - half * (a[next] - reach[j] * z[next]);
    }
    Real cofactors[3][3];
    for (int j = 0; j < 3; ++j) cross(columns[(j + 1) % 3], columns[(j + 2) % 3], cofactors[j]);
    const Real scale = splat<Real>(1.0) / dot<3>(columns[0], cofactors[0]);
    for (int j = 0; j < 3; ++j) correction[j] = dot<3>(cofactors[j], residual) * scale;
  }

  // v becomes tau(a)^T v, which for a row of R is that row of R tau(a).
  template <class Real>
  static STICTION_INLINE void turn_back(const MapCoefficients<Real>& map, const Real* a, Real* v) {
    Real once[3];
    Real twice[3];
    cross(a, v, once);
    cross(a, once, twice);
    for (int i = 0; i < 3; ++i) v[i] = v[i] + (map.quadratic * twice[i] - map.linear * once[i]);
  }

  // Takes the rounding out of the first two rows, so that it cannot add up, and makes the third of
  // them.
  template <class Real>
  static STICTION_INLINE void square_up(Real* rotation) {
    const Real half = splat<Real>(0.5);
    Real* first = rotation;
    Real* second = rotation + 3;
    const Real first_excess = half * (dot<3>(first, first) - splat<Real>(1.0));
    const Real second_excess = half * (dot<3>(second, second) - splat<Real>(1.0));
    const Real overlap = half * dot<3>(first, second);
    for (int i = 0; i < 3; ++i) {
      const Real own = first[i];
      first[i] = own - (first_excess * own + overlap * second[i]);
      second[i] = second[i] - (second_excess * second[i] + overlap * own);
    }
    cross(first, second, rotation + 6);
  }
};

}  // namespace stiction::kernel
