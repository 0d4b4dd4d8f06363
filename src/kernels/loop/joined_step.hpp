// The increments and further variates of one step, from those of the shorter steps that it covers.
// They follow the same Brownian path, and have the law of a step that is drawn by itself. So of the
// excursions that share a noise only one is joined: two would come out correlated, and the levels
// of a multilevel sum would no longer cancel. The others keep the first short step's.
#pragma once

#include "kernels/loop/path.hpp"

namespace stiction::kernel {

template <class Model, class Real>
class JoinedStep {
 public:
  STICTION_INLINE JoinedStep() {
    for (Real& own : sums_) own = zero<Real>();
    for (int k = 0; k < Model::excursions; ++k)
      along_[k] = first_[k] = is_joined_[k] = zero<Real>();
  }

  // `path` is the one that takes the long step, which begins `at`.
  STICTION_INLINE void add(const Path<Model, Real>& path, const Instant<Real>& at, const Real* dw,
                           Real h) {
    const Real half = splat<Real>(0.5);
    // The integral of W over the step. An area is the part of it that its increment leaves open.
    for (int j = 0; j < Model::areas; ++j) {
      const Real mean = half * fma(splat<Real>(1 / root_three), dw[first_area + j], dw[j]);
      sums_[first_area + j] = fma(h, sums_[j] + mean, sums_[first_area + j]);
    }
    for (int k = first_sign; k < first_sign + Model::signs; ++k)
      sums_[k] = select(length_ == zero<Real>(), sign(dw[k]), sums_[k]);
    // The least value of W along each direction in which the path needs it.
    if constexpr (Model::excursions > 0) {
      Real moves[2 * Model::excursions];
      path.along_excursions(at, dw, moves);
      for (int k = 0; k < Model::excursions; ++k) {
        const Real reach = sqrt(fma(moves[k], moves[k], (h + h) * dw[first_excursion + k]));
        Real& least = sums_[first_excursion + k];
        least = min(least, fma(half, moves[k] - reach, along_[k]));
        along_[k] = along_[k] + moves[k];
        is_joined_[k] = moves[Model::excursions + k];
        first_[k] = select(length_ == zero<Real>(), dw[first_excursion + k], first_[k]);
      }
    }
    for (int j = 0; j < Model::noises; ++j) sums_[j] = sums_[j] + dw[j];
    length_ = length_ + h;
  }

  STICTION_INLINE void finish(Real* dw) const {
    copy<Model::noises>(sums_, dw);
    const Real rate = splat<Real>(2.0) / length_;
    for (int j = 0; j < Model::areas; ++j)
      dw[first_area + j] = splat<Real>(root_three) * fma(rate, sums_[first_area + j], -sums_[j]);
    for (int k = first_sign; k < first_sign + Model::signs; ++k) dw[k] = sums_[k] * sqrt(length_);
    for (int k = 0; k < Model::excursions; ++k) {
      const Real least = sums_[first_excursion + k];
      dw[first_excursion + k] =
          select(is_joined_[k] != zero<Real>(), abs(rate * least * (least - along_[k])), first_[k]);
    }
  }

 private:
  static constexpr double root_three = 1.7320508075688772;
  static constexpr int first_area = Model::first_area;
  static constexpr int first_sign = Model::first_sign;
  static constexpr int first_excursion = Model::noises + scaled_variates_of<Model>;

  Real sums_[increments_of<Model>];
  Real along_[at_least_one<Model::excursions>];
  Real first_[at_least_one<Model::excursions>];
  Real is_joined_[at_least_one<Model::excursions>];
  Real length_ = zero<Real>();
};

}  // namespace stiction::kernel
