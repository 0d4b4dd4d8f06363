// A copy of all that a step points to. Rare work is called on such copies, so that the time loop's
// own values can stay in registers.
#pragma once

#include "kernels/step.hpp"

namespace stiction::kernel {

template <class Model, class Real>
class DetachedStep {
 public:
  STICTION_INLINE explicit DetachedStep(const Step<Real>& step) {
    copy<constants>(step.end.constants, constants_);
    copy<filters>(step.begin.filtered, filtered_[0]);
    copy<filters>(step.end.filtered, filtered_[1]);
    for (SharedSine<Real>& angle : angles_) angle.clear();
    if constexpr (Model::events > 0) {
      for (int l = 0; l < width; ++l) {
        path_low_[l] = step.end.noise.path_low[l];
        path_high_[l] = step.end.noise.path_high[l];
      }
    }
    const EventNoise noise{path_low_, path_high_, step.end.noise.keys};
    step_ = {{constants_, step.begin.row, filtered_[0], angles_, noise},
             {constants_, step.end.row, filtered_[1], angles_, noise},
             step.h};
  }

  [[nodiscard]] STICTION_INLINE const Step<Real>& step() const { return step_; }

 private:
  static constexpr int constants =
      Model::point_constants + Model::derived_constants + Model::step_constants;
  static constexpr int filters = Model::FilterSizes::count;
  static constexpr int width = Lanes<Real>::width;

  Real constants_[at_least_one<constants>];
  Real filtered_[2][at_least_one<filters>];
  SharedSine<Real> angles_[at_least_one<Model::shared_angles>];
  u32 path_low_[width];
  u32 path_high_[width];
  Step<Real> step_;
};

}  // namespace stiction::kernel
