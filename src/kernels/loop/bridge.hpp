// What a step does between its grid points, where the path is a Brownian bridge. The formulas are
// generated, as model::Bridge describes them. This keeps their arguments through the step.
#pragma once

#include "kernels/laws/resolve.hpp"

namespace stiction::kernel {

struct NoBridge {
  static constexpr bool stops = false;
};

template <class Model, class Real>
class BridgedStep {
  using Bridge = typename Model::Bridge;
  using Walls = typename Bridge::Walls;
  static constexpr int states = Model::states;

 public:
  static constexpr bool stops = Bridge::stops;

  template <class S>
  STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw, Real* reactions) {
    values_[0] = step.h;
    values_[side_met] = values_[follows_noise] = zero<Real>();
    Bridge::at_begin(step.begin, x, dw, values_ + first_term);
    Real old[states];
    copy<states>(x, old);
    S::advance(step, x, dw, reactions);
    // An exact solution knows its own walls.
    if constexpr (Bridge::pushes && !requires { S::is_exact; }) push(step, old, x, reactions);
    copy<Model::reactions>(reactions, values_ + 1);
  }

  [[nodiscard]] STICTION_INLINE const Real* arguments() const { return values_; }
  [[nodiscard]] STICTION_INLINE const Real* reactions() const { return values_ + 1; }

  // Whether the path has met a threshold of its `stop`.
  [[nodiscard]] STICTION_INLINE Mask<Real> crosses(const Instant<Real>& end, const Real* x) const {
    Real flag;
    Bridge::crosses(end, x, values_, &flag);
    return flag != zero<Real>();
  }

  // Gives the fraction of the step after which it met the first, and remembers which that was.
  STICTION_INLINE Real find_crossing(const Instant<Real>& end, const Real* x) {
    Real found[2];
    Bridge::crossing(end, x, values_, found);
    values_[side_met] = found[1];
    return found[0];
  }

  // A window stays as it was. The time and the signals move in proportion.
  static STICTION_INLINE void interpolate_row(const Step<Real>& step, double fraction,
                                              double* row) {
    for (int i = 0; i < Model::row_size; ++i) {
      const double from = step.begin.row[i];
      const double to = step.end.row[i];
      const bool moves = (i == row::time || i >= Model::first_signal) && from != to;
      row[i] = moves ? fma(fraction, to - from, from) : from;
    }
  }

  // Moves `x` onto the threshold, and leaves the arguments of the `part` of the step up to there.
  // That part meets no wall, and makes excursions only across the threshold's normal or away from
  // it.
  STICTION_INLINE void end_on_threshold(const Step<Real>& part, Real share, const Real* old,
                                        Real* x) {
    STICTION_ROLLED
    for (int k = 0; k < 2 * Bridge::newton_steps; ++k) {
      values_[follows_noise] = splat<Real>(k < Bridge::newton_steps ? 1.0 : 0.0);
      Real moved[states];
      Bridge::towards_threshold(part.end, x, values_, moved);
      copy<states>(moved, x);
    }
    resolve<states, false>(Walls{}, part, old, x, values_);
    values_[0] = part.h;
    for (int i = 1; i <= Model::reactions; ++i) values_[i] = share * values_[i];
    for_each(Walls{}, [&]<class Use>() STICTION_LAMBDA {
      for (int i = 0; i < Use::On::count; ++i) values_[1 + Use::first_reaction + i] = zero<Real>();
    });
    Real normal[Model::noises];
    Real cosines[2 * Model::excursions];
    Bridge::normal(part.begin, old, values_, normal);
    Bridge::along(part.begin, old, normal, cosines);
    for (int k = 0; k < Model::excursions; ++k) {
      const Real towards = max(cosines[k], zero<Real>());
      Real& excursion = values_[Bridge::Excursions::at(k)];
      excursion = select(towards < splat<Real>(0.999),
                         share * excursion * (splat<Real>(1.0) - towards * towards), zero<Real>());
    }
  }

 private:
  static constexpr int side_met = 1 + Model::reactions;
  static constexpr int follows_noise = side_met + 1;
  static constexpr int first_term = follows_noise + 1;

  // The walls' reactions give way to their pushes. Their resolvents then settle the corners.
  STICTION_INLINE void push(const Step<Real>& step, const Real* old, Real* x, Real* reactions) {
    copy<Model::reactions>(reactions, values_ + 1);
    Real pushed[states + Model::reactions];
    Bridge::push(step.end, x, values_, pushed);
    copy<states>(pushed, x);
    Real settled[Model::reactions] = {};
    resolve<states, true>(Walls{}, step, old, x, settled);
    for (int i = 0; i < Model::reactions; ++i) reactions[i] = pushed[states + i] + settled[i];
  }

  Real values_[first_term + Bridge::terms];
};

}  // namespace stiction::kernel
