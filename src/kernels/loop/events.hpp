// Fires a path's events after the scheme's step: those on a condition, those at a rate, and the
// periodic ones. Rates follow Anderson's modified next reaction method (2007).
//
// Each event has two trackers. One is its count. The other is its clock: for a rate, what is left
// of its threshold, and for a condition, 1 while that is false.
#pragma once

#include "kernels/laws/resolve.hpp"
#include "kernels/noise/event_draws.hpp"
#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

template <class Model, class Real>
class Events {
 public:
  // These are a Path's.
  STICTION_INLINE Events(Real* x, Wide<Real>* wide) : x_(x), wide_(wide) {}

  STICTION_INLINE void start(const Instant<Real>& at) const {
    draw_thresholds(at);
    Real holds[at_least_one<All::conditions>];
    if constexpr (All::conditions > 0) All::test(at, x_, no_values<Real>(), holds);
    note_conditions(holds);
  }

  STICTION_INLINE void draw_thresholds([[maybe_unused]] const Instant<Real>& at) const {
    for_each(AtRate{}, [&]<class Event>() STICTION_LAMBDA {
      EventDraw<Real> first;
      draw_for_event<Event::has_gaussian>(at.noise, Event::index, splat<Wide<Real>>(0.0), 0,
                                          splat<Real>(1.0), first);
      wide(Event::clock) = widen(first.exponential);
    });
  }

  // If nothing fires on the lanes that run, it brings the clocks up to date and says so.
  [[nodiscard]] STICTION_INLINE bool pass_quietly(const Step<Real>& step, Mask<Real> runs) const {
    bool is_time = false;
    for_each(Periodic{},
             [&]<class Event>() STICTION_LAMBDA { is_time = is_time || periods<Event>(step) > 0; });
    if (is_time) return false;
    Mask<Real> is_due = no_lane<Real>();
    Real holds[at_least_one<All::conditions>];
    if constexpr (All::conditions > 0) All::test(step.end, x_, no_values<Real>(), holds);
    for_each(OnCondition{},
             [&]<class Event>() STICTION_LAMBDA { is_due = either(is_due, rises<Event>(holds)); });
    Real rates[at_least_one<All::rates>];
    if constexpr (All::rates > 0) is_due = either(is_due, find_rates(step, rates));
    for_each(AtRate{}, [&]<class Event>() STICTION_LAMBDA {
      is_due = either(is_due, runs_out<Event>(rates, step.h));
    });
    if (__builtin_expect(any(both(is_due, runs)), 0)) return false;
    note_conditions(holds);
    for_each(AtRate{}, [&]<class Event>() STICTION_LAMBDA {
      wide(Event::clock) = clock_after<Event>(rates, step.h);
    });
    return true;
  }

  // What the walls add after a firing joins the step's `reactions`.
  template <class S>
  STICTION_OUTLINE void fire(const Step<Real>& step, Real runs, Real* reactions) {
    All::Guessed::gather(x_, guesses_);
    const Mask<Real> lanes = runs != zero<Real>();
    if constexpr (All::conditions > 0) fire_on_conditions<S>(step, runs, reactions);
    if constexpr (All::rates > 0) fire_at_rates<S>(step, lanes, reactions);
    for_each(Periodic{}, [&]<class Event>() STICTION_LAMBDA {
      STICTION_ROLLED
      for (int left = periods<Event>(step); left > 0; --left) {
        if (any(lanes)) assign<Event>(step.end, lanes);
        settle<S>(step, runs, reactions);
        if constexpr (All::conditions > 0) fire_on_conditions<S>(step, runs, reactions);
      }
    });
  }

 private:
  using All = typename Model::AllEvents;
  using OnCondition = typename All::OnCondition;
  using AtRate = typename All::AtRate;
  using Periodic = typename All::Periodic;
  static constexpr int states = Model::states;
  static constexpr int most_newton_steps = 100;

  [[nodiscard]] STICTION_INLINE Real& value(int tracker) const { return x_[states + 2 * tracker]; }

  [[nodiscard]] STICTION_INLINE Wide<Real>& wide(int tracker) const {
    if constexpr (is_double<Real>) {
      return value(tracker);
    } else {
      return wide_[tracker];
    }
  }

  [[nodiscard]] STICTION_INLINE Mask<Real> is_sound() const { return invert(is_nan(x_[0])); }

  STICTION_INLINE void fail(Mask<Real> lanes) const {
    x_[0] = select(lanes, not_a_number<Real>(), x_[0]);
  }

  // The host has counted the multiples of the period up to each grid point.
  template <class Event>
  static STICTION_INLINE int periods(const Step<Real>& step) {
    return static_cast<int>(step.end.row[Event::place] - step.begin.row[Event::place]);
  }

  template <class Event>
  [[nodiscard]] STICTION_INLINE Mask<Real> rises(const Real* holds) const {
    return both(holds[Event::place] != zero<Real>(), value(Event::clock) != zero<Real>());
  }

  STICTION_INLINE void note_conditions([[maybe_unused]] const Real* holds) const {
    for_each(OnCondition{}, [&]<class Event>() STICTION_LAMBDA {
      value(Event::clock) = indicator<Real>(holds[Event::place] == zero<Real>());
    });
  }

  // They see the time at the step's middle, or if late at its end. Gives the lanes that are to fail
  // for one of them.
  STICTION_INLINE Mask<Real> find_rates(const Step<Real>& step, Real* rates) const {
    All::rate(step.end.on(step.begin.row), x_, no_values<Real>(), rates);
    if constexpr (All::LateRates::count > 0) {
      Real late[All::LateRates::count];
      All::late_rate(step.end, x_, no_values<Real>(), late);
      All::LateRates::scatter(late, rates);
    }
    Mask<Real> is_wrong = no_lane<Real>();
    if constexpr (All::checks_rates) {
      for (int i = 0; i < All::rates; ++i)
        is_wrong = either(is_wrong, either(rates[i] < zero<Real>(), invert(is_finite(rates[i]))));
      is_wrong = both(is_wrong, is_sound());
    }
    return is_wrong;
  }

  template <class Event>
  [[nodiscard]] STICTION_INLINE Wide<Real> clock_after(const Real* rates, Real time) const {
    return wide(Event::clock) + widen(-(rates[Event::place] * time));
  }

  template <class Event>
  [[nodiscard]] STICTION_INLINE Mask<Real> runs_out(const Real* rates, Real time) const {
    return narrow<Real>(clock_after<Event>(rates, time)) < zero<Real>();
  }

  // Each turn fires on each lane the first event whose condition has turned true.
  template <class S>
  STICTION_OUTLINE void fire_on_conditions(const Step<Real>& step, Real runs,
                                           Real* reactions) const {
    for (int turn = 0;; ++turn) {
      Real holds[All::conditions];
      All::test(step.end, x_, no_values<Real>(), holds);
      const Mask<Real> lanes = both(runs != zero<Real>(), is_sound());
      Mask<Real> fired = no_lane<Real>();
      for_each(OnCondition{}, [&]<class Event>() STICTION_LAMBDA {
        const Mask<Real> fires = both(both(lanes, invert(fired)), rises<Event>(holds));
        Real& clock = value(Event::clock);
        clock = select(both(lanes, holds[Event::place] == zero<Real>()), splat<Real>(1.0),
                       select(fires, zero<Real>(), clock));
        if (any(fires)) assign<Event>(step.end, fires);
        fired = either(fired, fires);
      });
      if (!any(fired)) return;
      if (turn == most_firings_at_once) return fail(fired);
      runs = indicator<Real>(fired);
      settle<S>(step, runs, reactions);
    }
  }

  // Each turn takes each lane to its next firing, or to the step's end.
  template <class S>
  STICTION_INLINE void fire_at_rates(const Step<Real>& step, Mask<Real> lanes,
                                     Real* reactions) const {
    Real left = step.h;
    for (int turn = 0;; ++turn) {
      Real rates[All::rates];
      fail(both(lanes, find_rates(step, rates)));
      lanes = both(lanes, is_sound());
      Real wait = left;
      Real first = splat<Real>(-1.0);
      for_each(AtRate{}, [&]<class Event>() STICTION_LAMBDA {
        const Mask<Real> is_due = both(lanes, runs_out<Event>(rates, left));
        if (!any(is_due)) return;
        const Real own = narrow<Real>(wide(Event::clock)) / rates[Event::place];
        const Mask<Real> leads = both(is_due, either(own < wait, first < zero<Real>()));
        wait = select(leads, clamp(own, zero<Real>(), left), wait);
        first = select(leads, splat<Real>(Event::place), first);
      });
      for_each(AtRate{}, [&]<class Event>() STICTION_LAMBDA {
        const Wide<Real> later = select(runs_out<Event>(rates, wait), splat<Wide<Real>>(0.0),
                                        clock_after<Event>(rates, wait));
        wide(Event::clock) = select(lanes, later, wide(Event::clock));
        const Mask<Real> fires = first == splat<Real>(Event::place);
        if (any(fires)) assign<Event>(step.end, fires);
      });
      lanes = first >= zero<Real>();
      if (!any(lanes)) return;
      if (turn == most_firings) return fail(lanes);
      left = left - wait;
      settle<S>(step, indicator<Real>(lanes), reactions);
      if constexpr (All::conditions > 0)
        fire_on_conditions<S>(step, indicator<Real>(lanes), reactions);
    }
  }

  template <class Event>
  STICTION_INLINE void assign(const Instant<Real>& at, Mask<Real> lanes) const {
    const Wide<Real> firing = wide(Event::count) + splat<Wide<Real>>(1.0);
    wide(Event::count) = select(lanes, firing, wide(Event::count));
    value(Event::count) = narrow<Real>(wide(Event::count));
    Real draws[at_least_one<2 * Event::draws>];
    for (int d = 0; d < Event::draws || (d == 0 && Event::has_rate); ++d) {
      EventDraw<Real> drawn;
      draw_for_event<Event::has_gaussian>(at.noise, Event::index, firing, d, indicator<Real>(lanes),
                                          drawn);
      if constexpr (Event::draws > 0) {
        draws[2 * d] = drawn.gaussian;
        draws[2 * d + 1] = drawn.uniform;
      }
      if (d == 0 && Event::has_rate)
        wide(Event::clock) = select(lanes, widen(drawn.exponential), wide(Event::clock));
    }
    if constexpr (Event::On::count > 0) {
      Real old[Event::On::count];
      Real given[Event::On::count];
      Event::On::gather(x_, old);
      Event::values(at, x_, draws, given);
      // A reset must not revive a path that has failed.
      for (int i = 0; i < Event::On::count; ++i)
        given[i] = select(both(lanes, is_finite(old[i])), given[i], old[i]);
      Event::On::scatter(given, x_);
    }
  }

  template <class S>
  STICTION_INLINE void settle([[maybe_unused]] const Step<Real>& step, [[maybe_unused]] Real lanes,
                              [[maybe_unused]] Real* reactions) const {
    if constexpr (All::is_confined) confine<S>(step, lanes, reactions);
    if constexpr (Model::has_springs) {
      Real y[states];
      copy<states>(x_, y);
      stretch_springs<typename Model::Springs>(step.end, y, y);
      for (int i = 0; i < states; ++i) x_[i] = select(lanes != zero<Real>(), y[i], x_[i]);
    }
  }

  // Puts the state back within its walls, on its surface and out of its obstacles.
  template <class S>
  STICTION_OUTLINE void confine(const Step<Real>& step, Real flags, Real* reactions) const {
    const Mask<Real> lanes = flags != zero<Real>();
    Real y[states];
    copy<states>(x_, y);
    Real old[states];
    copy<states>(x_, old);
    All::Guessed::scatter(guesses_, old);
    Real added[at_least_one<Model::reactions>];
    for (Real& reaction : added) reaction = zero<Real>();
    // So short a step leaves of a law only its walls, and needs no limit of 0 times infinity.
    const Step<Real> instant{step.end, step.end, splat<Real>(0x1p-70) * step.h};
    resolve<states, All::observes_laws>(typename All::Walls{}, instant, old, y, added);
    for (int i = 0; All::observes_laws && i < Model::reactions; ++i)
      reactions[i] = select(lanes, reactions[i] + added[i], reactions[i]);
    if constexpr (All::constrained > 0) return_to_surface(step.end, lanes, y);
    Real settled[states];
    All::follow(step.end, y, no_values<Real>(), settled);
    if constexpr (requires { S::leave_obstacles(step, y); }) S::leave_obstacles(step, settled);
    for (int i = 0; i < states; ++i) x_[i] = select(lanes, settled[i], x_[i]);
  }

  // By Gauss-Newton steps, which on a sphere are radial.
  static STICTION_INLINE void return_to_surface(const Instant<Real>& at, Mask<Real> lanes,
                                                Real* y) {
    Mask<Real> is_far = no_lane<Real>();
    STICTION_ROLLED
    for (int turn = 0; turn < most_newton_steps && any(lanes); ++turn) {
      Real nearer[All::constrained];
      All::towards_surface(at, y, no_values<Real>(), nearer);
      Real change = zero<Real>();
      Real size = zero<Real>();
      for (int i = 0; i < All::constrained; ++i) {
        change = change + abs(nearer[i] - y[i]);
        size = size + abs(nearer[i]);
        y[i] = select(lanes, nearer[i], y[i]);
      }
      lanes = both(lanes, change > splat<Real>(16 * epsilon<Real>) * size);
      is_far = both(lanes, change > splat<Real>(1000 * epsilon<Real>) * (size + splat<Real>(1.0)));
    }
    y[0] = select(is_far, not_a_number<Real>(), y[0]);
  }

  Real* x_;
  Wide<Real>* wide_;
  // A law that searches for its root starts before the jumps, where its function exists.
  Real guesses_[at_least_one<All::Guessed::count>] = {};
};

}  // namespace stiction::kernel
