// Putting a point back on the surface where all of a model's constraints hold.
//
// Spheres that share no variable, in a metric that is a number on each, have closed forms. Anything
// else is Newton's method on all the multipliers together. A constraint's reactions are what it
// added.
#pragma once

#include "kernels/solvers/banded.hpp"
#include "kernels/solvers/newton.hpp"
#include "kernels/step.hpp"

namespace stiction::kernel {

// Where the normal is taken along which the point returns (Lelievre, Le Bris and Vanden-Eijnden,
// 2008).
enum class Normal {
  Old,        // at the step's start: their scheme (11)
  Nearest,    // at the point reached: scheme (10)
  Predicted,  // at the point to be projected: Remark 4
};

template <int Index, int FirstReaction, class On>
struct Sphere {
  static constexpr int size = On::count;

  // Gives the lanes that had no root along the old normal, and went to the nearest point.
  template <Normal Along, class Real>
  static STICTION_INLINE Mask<Real> project(const Real* squared_radii, const Real* old, Real* y,
                                            Real* reactions) {
    Real free[size];
    Real landed[size];
    On::gather(y, free);
    Mask<Real> misses = no_lane<Real>();
    if constexpr (Along == Normal::Old) {
      // The old point's own length, not the radius, so that no rounding is handed on.
      Real normal[size];
      On::gather(old, normal);
      const Real inverse = splat<Real>(1.0) / dot<size>(normal, normal);
      const Real outward = dot<size>(free, normal) * inverse;
      for (int i = 0; i < size; ++i) landed[i] = fma(-outward, normal[i], free[i]);
      const Real room = squared_radii[Index] - dot<size>(landed, landed);
      const Real height = sqrt(room * inverse);
      for (int i = 0; i < size; ++i) landed[i] = fma(height, normal[i], landed[i]);
      misses = room < zero<Real>();
    }
    if (Along != Normal::Old || any(misses)) {
      const Real squared_length = dot<size>(free, free);
      const Real scale = sqrt(squared_radii[Index] / squared_length) + poison(squared_length);
      for (int i = 0; i < size; ++i) {
        landed[i] =
            Along == Normal::Old ? select(misses, scale * free[i], landed[i]) : scale * free[i];
      }
    }
    On::scatter(landed, y);
    for (int i = 0; i < size; ++i) reactions[FirstReaction + i] = landed[i] - free[i];
    return misses;
  }
};

template <class Dynamics>
struct Surface {
  static constexpr int moved = Dynamics::moved;  // the first states, which a constraint may move
  static constexpr int reaction_count = Dynamics::constraint_reactions;

  // Moves y, which the step from `old` has taken off the surface. Where the line along the normal
  // misses the surface it goes to the nearest point, as the noise must never be drawn again. Gives
  // those lanes.
  template <Normal Along, class Real>
  static STICTION_INLINE Mask<Real> project(const Instant<Real>& at, const Real* old, Real* y,
                                            Real* reactions) {
    if constexpr (Dynamics::has_closed_form) {
      Real squared_radii[count];
      Dynamics::squared_radii(at, no_values<Real>(), no_values<Real>(), squared_radii);
      return project_spheres<Along>(typename Dynamics::Spheres{}, squared_radii, old, y, reactions);
    } else {
      Real landed[moved + reaction_count];
      Mask<Real> misses = no_lane<Real>();
      if constexpr (Along == Normal::Nearest) {
        find_nearest(at, old, y, landed);
      } else {
        misses = follow_normals(at, old, y, landed);
        if constexpr (Dynamics::involved > 0) {
          if (any(misses)) fall_back(at, old, y, indicator<Real>(misses), landed);
        }
      }
      copy<moved>(landed, y);
      copy<reaction_count>(landed + moved, reactions);
      return misses;
    }
  }

 private:
  static constexpr int count = Dynamics::constraints;

  template <Normal Along, class... Spheres, class Real>
  static STICTION_INLINE Mask<Real> project_spheres(List<Spheres...> /*spheres*/,
                                                    const Real* squared_radii, const Real* old,
                                                    Real* y, Real* reactions) {
    Mask<Real> misses = no_lane<Real>();
    ((misses = either(misses, Spheres::template project<Along>(squared_radii, old, y, reactions))),
     ...);
    return misses;
  }

  // A distance that is lost in the rounding of the point, or of the levels' own terms.
  template <class Real>
  static STICTION_INLINE Real negligible_near(const Instant<Real>& at, const Real* point) {
    Real size;
    Dynamics::level_size(at, no_values<Real>(), no_values<Real>(), &size);
    for (int i = 0; i < moved; ++i) size = size + abs(point[i]);
    return splat<Real>(16 * epsilon<Real>) * size;
  }

  // The directions have unit length, so that the multipliers are distances.
  template <class Real>
  static STICTION_INLINE Mask<Real> follow_normals(const Instant<Real>& at, const Real* old,
                                                   const Real* y, Real* landed) {
    using Jacobian = Banded<count, Dynamics::band>;
    Real arguments[count + Dynamics::direction_entries];
    for (int k = 0; k < count; ++k) arguments[k] = zero<Real>();
    Dynamics::directions(at, old, y, arguments + count);
    newton<count, Steps::MustShrink>(arguments, negligible_near(at, y),
                                     [&](const Real* guess, Real* correction) {
                                       Real system[count + Jacobian::entries];
                                       Dynamics::line_system(at, y, guess, system);
                                       copy<count>(system, correction);
                                       Jacobian::solve(system + count, correction);
                                     });
    Dynamics::line_result(at, y, arguments, landed);
    Real sum = zero<Real>();
    for (int k = 0; k < count; ++k) sum = sum + arguments[k];
    return invert(is_finite(sum));
  }

  // The unknowns are the point and the multipliers, from the old point and 0. Eliminating the point
  // would let the iteration jump a pole.
  template <class Real>
  static STICTION_INLINE void find_nearest(const Instant<Real>& at, const Real* old, const Real* y,
                                           Real* landed) {
    constexpr int size = Dynamics::involved + count;
    using Jacobian = Banded<size, size - 1>;
    Real arguments[size + moved];
    Dynamics::Involved::gather(old, arguments);
    for (int k = 0; k < count; ++k) arguments[Dynamics::involved + k] = zero<Real>();
    copy<moved>(y, arguments + size);
    newton<size>(arguments, negligible_near(at, y), [&](const Real* guess, Real* correction) {
      Real system[size + Jacobian::entries];
      Dynamics::nearest_system(at, old, guess, system);
      copy<size>(system, correction);
      Jacobian::solve(system + size, correction);
    });
    Dynamics::nearest_result(at, old, arguments, landed);
  }

  template <class Real>
  static STICTION_OUTLINE void fall_back(const Instant<Real>& at, const Real* old, const Real* y,
                                         Real misses, Real* landed) {
    Real nearest[moved + reaction_count];
    find_nearest(at, old, y, nearest);
    for (int i = 0; i < moved + reaction_count; ++i) {
      landed[i] = select(misses != zero<Real>(), nearest[i], landed[i]);
    }
  }
};

template <class Dynamics, class Real>
STICTION_INLINE Real* constraint_reactions(Real* reactions) {
  return reactions + Dynamics::first_constraint_reaction;
}

template <class Dynamics, class Real>
STICTION_INLINE Real& fallbacks(Real* reactions) {
  return reactions[Dynamics::fallback_count];
}

}  // namespace stiction::kernel
