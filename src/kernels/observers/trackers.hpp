// Trackers follow one expression along a path. Each has
//   initial()       its value before any grid point; an infinity means that it has none yet
//   wants(tick)     whether it takes an input at this grid point, the first included
//   update(...)     takes it
//   is_wide         whether `wide` holds the value in double precision, whatever the state's
//   keeps_latest    whether `latest` is used
//   follows_tangent whether it has `follow` in place of `update`
// A NaN in the input stays in the value, and so fails the path.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

template <class Real>
struct Memory {
  Real& value;
  Real& latest;
  Wide<Real>& wide;
};

// A grid point, as one tracker's window sees it.
template <class Real>
struct Tick {
  double time;
  Real step;  // that led here
  bool was_open;
  bool is_open;
};

struct WithinWindow {
  static constexpr bool follows_tangent = false;

  template <class Real>
  static STICTION_INLINE bool wants(const Tick<Real>& tick) {
    return tick.is_open;
  }
};

struct NarrowTracker : WithinWindow {
  static constexpr bool is_wide = false;
  static constexpr bool keeps_latest = false;
};

struct WideTracker : WithinWindow {
  static constexpr bool is_wide = true;
  static constexpr bool keeps_latest = false;
};

struct Maximum : NarrowTracker {
  static STICTION_INLINE double initial() { return -STICTION_INFINITY; }

  template <class Real>
  static STICTION_INLINE void update(const Memory<Real>& memory, const Tick<Real>& /*tick*/,
                                     Real input) {
    if constexpr (tangents<Real> == 0) {
      memory.value = poisoned(select(input > memory.value, input, memory.value), input);
    } else {
      // Only where it is chosen may the input spoil the tangents.
      memory.value = max(memory.value, input + poison(input));
    }
  }
};

// The value at the first grid point of the window, and until then the latest.
struct Snapshot : NarrowTracker {
  static STICTION_INLINE double initial() { return 0; }

  template <class Real>
  static STICTION_INLINE bool wants(const Tick<Real>& tick) {
    return !tick.was_open;
  }

  template <class Real>
  static STICTION_INLINE void update(const Memory<Real>& memory, const Tick<Real>& /*tick*/,
                                     Real input) {
    memory.value = input;
  }
};

// The trapezoid rule. `latest` is the input at the last grid point, or infinity before the window.
struct Integral : WideTracker {
  static constexpr bool keeps_latest = true;
  static STICTION_INLINE double initial() { return 0; }

  template <class Real>
  static STICTION_INLINE void update(const Memory<Real>& memory, const Tick<Real>& tick,
                                     Real input) {
    if (tick.was_open) {
      const Real half_step = splat<Real>(0.5) * tick.step;
      if constexpr (is_double<Real>) {
        memory.wide = fma(half_step, memory.latest + input, memory.wide);
      } else {
        memory.wide = memory.wide + widen(half_step * (memory.latest + input));
      }
      memory.value = narrow<Real>(memory.wide);
    }
    memory.latest = input;
  }
};

// Of an input that holds for the whole step before it, as a contact's force does.
struct StepIntegral : Integral {
  template <class Real>
  static STICTION_INLINE void update(const Memory<Real>& memory, const Tick<Real>& tick,
                                     Real input) {
    memory.latest = input;
    Integral::update(memory, tick, input);
  }
};

struct Sum : WideTracker {
  static STICTION_INLINE double initial() { return 0; }

  template <class Real>
  static STICTION_INLINE void update(const Memory<Real>& memory, const Tick<Real>& /*tick*/,
                                     Real input) {
    memory.wide = memory.wide + widen(input);
    memory.value = narrow<Real>(memory.wide);
  }
};

struct FirstTime : WideTracker {
  static STICTION_INLINE double initial() { return STICTION_INFINITY; }

  template <class Real>
  static STICTION_INLINE void update(const Memory<Real>& memory, const Tick<Real>& tick,
                                     Real input) {
    const Mask<Real> now = arrives(memory, input);
    memory.wide = select(now, splat<Wide<Real>>(tick.time), memory.wide);
    memory.value = select(now, splat<Real>(tick.time), memory.value);
  }

  // It arrived after that fraction of the step.
  template <class Real>
  static STICTION_INLINE void update_within(const Memory<Real>& memory, const Tick<Real>& tick,
                                            Real input, Real fraction) {
    const Mask<Real> now = arrives(memory, input);
    const Wide<Real> time =
        splat<Wide<Real>>(tick.time) + widen((fraction - splat<Real>(1.0)) * tick.step);
    memory.wide = select(now, time, memory.wide);
    memory.value = select(now, narrow<Real>(time), memory.value);
  }

  template <class Real>
  static STICTION_INLINE Mask<Real> arrives(const Memory<Real>& memory, Real input) {
    return both(input != zero<Real>(), memory.value == infinity<Real>());
  }
};

// The path's own time, which stands still once the path has stopped.
struct Clock : WideTracker {
  static STICTION_INLINE double initial() { return 0; }

  template <class Real>
  static STICTION_INLINE void update(const Memory<Real>& memory, const Tick<Real>& tick,
                                     Real /*input*/) {
    memory.wide = splat<Wide<Real>>(tick.time);
    memory.value = splat<Real>(tick.time);
  }
};

// A count or a clock, which kernels/loop/events.hpp keeps.
struct EventMemory : WideTracker {
  static STICTION_INLINE double initial() { return 0; }

  template <class Real>
  static STICTION_INLINE bool wants(const Tick<Real>& /*tick*/) {
    return false;
  }

  template <class Real>
  static STICTION_INLINE void update(const Memory<Real>& /*memory*/, const Tick<Real>& /*tick*/,
                                     Real /*input*/) {}
};

}  // namespace stiction::kernel
