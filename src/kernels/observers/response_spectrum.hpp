// A curve: the peak pseudo-accelerations of linear oscillators, which start at rest and are driven
// by its input. The step is exact for an input that is linear between the grid points.
// Settings: the damping ratio, and for each period the four numbers of expr::OscillatorStep.
#pragma once

#include "kernels/observers/curves.hpp"

namespace stiction::kernel {

template <int Periods>
struct ResponseSpectrum {
  // The last input, and each oscillator's displacement, velocity and peak.
  static constexpr int kept = 1 + 3 * Periods;
  static constexpr int counted = 0;

  struct Schedule {
    STICTION_INLINE Schedule(const double* settings, i64 /*point*/)
        : first(static_cast<i64>(settings[0])), damping(settings[1]), steps(settings + 2) {}

    i64 first;
    double damping;
    const double* steps;
  };

  template <class Bundle>
  static STICTION_INLINE void take(const Schedule& schedule, Points points, const Bundle& bundle,
                                   bool /*is_last*/) {
    using Vector = typename Bundle::Vector;
    if (points.end <= schedule.first) return;
    i64 first = points.first;
    if (first <= schedule.first) {
      copy<Bundle::vectors>(bundle.input(schedule.first - first, 0), bundle.kept(0));
      first = schedule.first + 1;
    }
    STICTION_ROLLED
    for (int k = 0; k < Periods; ++k) {
      const double* own = schedule.steps + 4 * k;
      const auto impulse = splat<Vector>(own[0]);
      const auto step = splat<Vector>(own[1]);
      const auto drag = splat<Vector>(own[1] + 2 * schedule.damping * own[0]);
      Vector* y = bundle.kept(1 + 3 * k);
      Vector* rate = bundle.kept(2 + 3 * k);
      Vector* peak = bundle.kept(3 + 3 * k);
      const Vector* before = bundle.kept(0);
      STICTION_ROLLED
      for (i64 point = first; point < points.end; ++point) {
        const Vector* after = bundle.input(point - points.first, 0);
        STICTION_UNROLLED
        for (int v = 0; v < Bundle::vectors; ++v) {
          const Vector load = y[v] + before[v];
          const Vector change = after[v] - before[v];
          y[v] = y[v] + fma(impulse, rate[v], -fma(step, load, splat<Vector>(own[2]) * change));
          rate[v] =
              rate[v] - fma(impulse, load, fma(drag, rate[v], splat<Vector>(own[3]) * change));
          peak[v] = max(peak[v], abs(y[v]));
        }
        before = after;
      }
    }
    copy<Bundle::vectors>(bundle.input(points.end - 1 - points.first, 0), bundle.kept(0));
  }

  template <class Bundle>
  static STICTION_INLINE void leave(const Schedule& /*schedule*/, const Bundle& bundle,
                                    int lane_index, const CurveCells& cells) {
    STICTION_ROLLED
    for (int k = 0; cells.is_last_span && k < Periods; ++k)
      cells[k] = bundle.kept(3 + 3 * k, lane_index);
  }
};

}  // namespace stiction::kernel
