// Walls n . x <= c. Coefficients: for each face its unit normal, then its offset.
//
// The resolvent is the nearest point of the polyhedron. Most steps cross one face or none, which
// all lanes settle together; a lane in a corner is solved alone. An empty polyhedron fails the
// path.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

// The dual active-set method of Goldfarb and Idnani (1983), for the identity metric and one lane.
// It ends in finitely many steps, and allows more faces through a corner than there are dimensions.
template <int Dimension, int Faces, class Number>
class CornerSolver {
 public:
  STICTION_INLINE CornerSolver(const Number* faces, Number slack) : faces_(faces), slack_(slack) {}

  STICTION_INLINE bool project(Number* x) {
    int entering = -1;
    Number entering_force = zero<Number>();
    STICTION_ROLLED
    for (int iteration = 0; iteration < 16 * (Faces + Dimension); ++iteration) {
      if (entering < 0) {
        entering = most_violated(x);
        entering_force = zero<Number>();
        if (entering < 0) return true;
      }
      Number free[Dimension];
      Number along[Dimension];
      split(normal(entering), free, along);
      const Number room = dot<Dimension>(free, free);
      const bool can_enter =
          active_ < Dimension && room > splat<Number>(independence * independence);
      Number length = can_enter ? violation(entering, x) / room : infinity<Number>();
      const int leaving = first_to_release(along, length);
      if (!can_enter && leaving < 0) return false;

      for (int i = 0; can_enter && i < Dimension; ++i) x[i] = x[i] - length * free[i];
      for (int j = 0; j < active_; ++j) force_[j] = force_[j] - length * along[j];
      entering_force = entering_force + length;
      if (leaving < 0) {
        face_[active_] = entering;
        force_[active_++] = entering_force;
        entering = -1;
      } else {
        face_[leaving] = face_[--active_];
        force_[leaving] = force_[active_];
      }
    }
    return false;
  }

 private:
  static constexpr double independence = 64 * epsilon<Number>;

  [[nodiscard]] STICTION_INLINE const Number* normal(int face) const {
    return faces_ + face * (Dimension + 1);
  }

  STICTION_INLINE Number violation(int face, const Number* x) const {
    return dot<Dimension>(normal(face), x) - normal(face)[Dimension];
  }

  STICTION_INLINE int most_violated(const Number* x) const {
    int found = -1;
    Number worst = slack_;
    STICTION_ROLLED
    for (int face = 0; face < Faces; ++face) {
      bool is_active = false;
      for (int j = 0; j < active_; ++j) is_active = is_active || face_[j] == face;
      const Number excess = violation(face, x);
      if (!is_active && excess > worst) {
        worst = excess;
        found = face;
      }
    }
    return found;
  }

  // The active face whose force reaches zero first, if it does within `length`, which then shrinks.
  STICTION_INLINE int first_to_release(const Number* along, Number& length) const {
    int found = -1;
    for (int j = 0; j < active_; ++j) {
      if (along[j] > splat<Number>(independence) && force_[j] < length * along[j]) {
        length = force_[j] / along[j];
        found = j;
      }
    }
    return found;
  }

  // vector = free + the sum of along[j] times active normal j, with `free` orthogonal to them all.
  STICTION_INLINE void split(const Number* vector, Number* free, Number* along) const {
    Number basis[Dimension][Dimension];
    Number triangle[Dimension][Dimension];
    STICTION_ROLLED
    for (int j = 0; j < active_; ++j) {
      copy<Dimension>(normal(face_[j]), basis[j]);
      orthogonalise(basis, j, basis[j], triangle[j]);
    }
    copy<Dimension>(vector, free);
    orthogonalise(basis, active_, free, along);
    STICTION_ROLLED
    for (int j = active_ - 1; j > 0; --j) {
      for (int k = 0; k < j; ++k) along[k] = along[k] - along[j] * triangle[j][k];
    }
  }

  // Gram-Schmidt, twice over, because once leaves too much behind in a narrow wedge.
  static STICTION_INLINE void orthogonalise(const Number (*basis)[Dimension], int count,
                                            Number* vector, Number* removed) {
    for (int k = 0; k < count; ++k) removed[k] = zero<Number>();
    STICTION_ROLLED
    for (int turn = 0; turn < 2 * count; ++turn) {
      const int k = turn % count;
      const Number part = dot<Dimension>(basis[k], vector) / dot<Dimension>(basis[k], basis[k]);
      for (int i = 0; i < Dimension; ++i) vector[i] = vector[i] - part * basis[k][i];
      removed[k] = removed[k] + part;
    }
  }

  const Number* faces_;
  Number slack_;
  int active_ = 0;
  int face_[Dimension] = {};
  Number force_[Dimension] = {};
};

template <int Dimension, int Faces>
struct Polyhedron {
  static constexpr int face_size = Dimension + 1;

  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* x) {
    Real z[Dimension];
    copy<Dimension>(x, z);
    Real size = zero<Real>();
    for (int i = 0; i < Dimension; ++i) size = size + abs(z[i]);
    Real normal[Dimension];
    const Real excess = worst_face(site.c, z, normal);
    for (int i = 0; i < Dimension; ++i) x[i] = (z[i] - excess * normal[i]) + poison(size);
    if (!any(excess > zero<Real>())) return;

    const Real slack = splat<Real>(8 * epsilon<Real>) * (size + excess);
    const Mask<Real> cornered = worst_face(site.c, x, normal) > slack;
    if (any(cornered)) solve_corners(site.c, indicator<Real>(cornered), slack, z, x);
  }

 private:
  // How far x lies beyond the face that it violates most, or 0.
  template <class Real>
  static STICTION_INLINE Real worst_face(const Real* faces, const Real* x, Real* normal) {
    Real worst = zero<Real>();
    for (int i = 0; i < Dimension; ++i) normal[i] = zero<Real>();
    for (int k = 0; k < Faces; ++k) {
      const Real* face = faces + k * face_size;
      const Real excess = dot<Dimension>(face, x) - face[Dimension];
      const Mask<Real> worse = excess > worst;
      worst = select(worse, excess, worst);
      for (int i = 0; i < Dimension; ++i) normal[i] = select(worse, face[i], normal[i]);
    }
    return worst;
  }

  template <class Real>
  static STICTION_INLINE void solve_corners(const Real* faces, Real cornered, Real slack,
                                            const Real* z, Real* x) {
    using Number = Scalar<Real>;
    STICTION_ROLLED
    for (int l = 0; l < Lanes<Real>::width; ++l) {
      if (lane(cornered, l) == zero<Number>()) continue;
      Number own_faces[Faces * face_size];
      Number point[Dimension];
      for (int i = 0; i < Faces * face_size; ++i) own_faces[i] = lane(faces[i], l);
      for (int i = 0; i < Dimension; ++i) point[i] = lane(z[i], l);
      const bool found = project(own_faces, lane(slack, l), point);
      for (int i = 0; i < Dimension; ++i) {
        set_lane(x[i], l, found ? point[i] : not_a_number<Number>());
      }
    }
  }

  template <class Number>
  static STICTION_OUTLINE bool project(const Number* faces, Number slack, Number* point) {
    return CornerSolver<Dimension, Faces, Number>(faces, slack).project(point);
  }
};

}  // namespace stiction::kernel
