// One path on one grid: its state, its trackers, and whether it still runs.
#pragma once

#include "kernels/laws/resolve.hpp"
#include "kernels/loop/bridge.hpp"
#include "kernels/loop/detached_step.hpp"
#include "kernels/loop/events.hpp"
#include "kernels/observers/trackers.hpp"
#include "kernels/springs/stretch.hpp"
#include "kernels/step.hpp"

namespace stiction::kernel {

// A tracker's window where it is not a cell of the time table.
inline constexpr int always_open = -1;
inline constexpr int never_open = -2;

template <class Model, class Real>
class Path {
 public:
  static constexpr int states = Model::states;
  static constexpr int trackers = Model::trackers;
  static constexpr int filters = Model::FilterSizes::count;
  static constexpr int max_carried = states + 3 * trackers + 1 + filters;

  STICTION_INLINE void start(const Instant<Real>& when, const Real* filtered) {
    copy<filters>(filtered, filtered_);
    const Instant<Real> at = own(when);
    Real given[states];
    Model::initial(at, no_values<Real>(), no_values<Real>(), given);
    copy<states>(given, x_);
    Real reactions[at_least_one<Model::reactions>];
    for (Real& reaction : reactions) reaction = zero<Real>();
    const Step<Real> projection{at, at, zero<Real>()};
    resolve<states, false>(typename Model::Projections{}, projection, given, x_, reactions);
    stretch_springs<typename Model::Springs>(at, x_, x_);
    each_tracker_group([this]<class Group>() STICTION_LAMBDA { clear<Group>(); });
    if constexpr (Model::events > 0) Events<Model, Real>(x_, wide_).start(at);
    observe<true>(projection, reactions, NoBridge{});
  }

  // A copy must not repeat its parent's next jump. Thresholds have no memory, so it draws its own.
  STICTION_INLINE void renew([[maybe_unused]] const Instant<Real>& at) {
    if constexpr (Model::events > 0) Events<Model, Real>(x_, wide_).draw_thresholds(at);
  }

  // `filtered` holds the filters' outputs at the step's end.
  template <Scheme<Real> S>
  STICTION_INLINE void advance(const Step<Real>& when, const Real* dw, const Real* filtered) {
    Step<Real> step = when;
    step.begin.filtered = filtered_;
    step.end.filtered = filtered;
    Between between;
    if constexpr (Model::stops) {
      const Mask<Real> runs = running_ != zero<Real>();
      if (Between::stops && !any(runs)) return;
      Path next = *this;
      const Mask<Real> crosses = next.template move<S>(step, dw, between, runs);
      if constexpr (Between::stops) {
        if (any(crosses)) stop_within(step, between, crosses, next);
      }
      take_from(next, runs);
    } else {
      move<S>(step, dw, between, invert(no_lane<Real>()));
    }
  }

  // What the increments add along the direction of each excursion, and then whether each is joined.
  STICTION_INLINE void along_excursions(const Instant<Real>& at, const Real* dw,
                                        Real* moves) const {
    Model::Bridge::along(own(at), x_, dw, moves);
  }

  template <class S>
  STICTION_INLINE void remember(const Instant<Real>& at, Real* values) const {
    S::remember(own(at), x_, values);
  }

  [[nodiscard]] STICTION_INLINE Mask<Real> stopped() const {
    if constexpr (Model::stops) return running_ == zero<Real>();
    return no_lane<Real>();
  }

  // Failure is for good: no scheme, law or tracker turns a NaN or an infinity back into a number.
  [[nodiscard]] STICTION_INLINE Mask<Real> failed() const {
    Real sum = poison(x_[0]);
    for (int i = 1; i < states; ++i) sum = sum + poison(x_[i]);
    return is_nan(sum);
  }

  // The variables that a convergence study compares.
  STICTION_INLINE void compared(const Instant<Real>& at, Real* values) const {
    Model::compared(own(at), x_, no_values<Real>(), values);
  }

  // What the curves follow. It is -1 once the path has stopped.
  STICTION_INLINE void curve_inputs(const Instant<Real>& at, Real* values) const {
    Model::curve_values(own(at), x_, no_values<Real>(), values);
    for (int i = 0; Model::stops && i < Model::curve_inputs; ++i)
      values[i] = select(stopped(), splat<Real>(-1.0), values[i]);
  }

  STICTION_INLINE void report(const Instant<Real>& at, Wide<Real>* observables) const {
    Real values[at_least_one<Model::observables>];
    Model::report(own(at), x_, no_values<Real>(), values);
    for (int i = 0; i < Model::observables; ++i) observables[i] = widen(values[i]);
    // Observables that are a wide tracker and nothing more do not pass through single precision.
    if constexpr (!is_double<Real>) {
      Wide<Real> direct[at_least_one<Model::DirectTrackers::count>];
      Model::DirectTrackers::gather(wide_, direct);
      Model::DirectObservables::scatter(direct, observables);
    }
  }

  // Whether an observable that must exist at the end does not.
  [[nodiscard]] STICTION_INLINE Mask<Real> reports_failure(const Instant<Real>& at) const {
    Real sound;
    Model::report_is_sound(own(at), x_, no_values<Real>(), &sound);
    return sound == zero<Real>();
  }

  // Calls visit on everything that the path keeps from step to step.
  template <class Visitor>
  STICTION_INLINE void transfer(Visitor& visit) {
    pair_up(*this, [&visit](auto& field, const auto& /*same*/) { visit(field); });
  }

  STICTION_INLINE void assign(const Path& other) {
    pair_up(other, [](auto& own, const auto& given) { own = given; });
  }

 private:
  using Between = Choice<Model::is_bridged, BridgedStep<Model, Real>, NoBridge>;

  STICTION_INLINE void take_from(const Path& other, Mask<Real> lanes) {
    pair_up(other, [lanes](auto& kept, const auto& given)
                       STICTION_LAMBDA { kept = select(lanes, given, kept); });
  }

  STICTION_INLINE void stop_within(const Step<Real>& step, const Between& between, Mask<Real> lanes,
                                   Path& next) const {
    const DetachedStep<Model, Real> detached(step);
    Path before;
    Path after;
    before.assign(*this);
    after.assign(next);
    before.stop_lanes(detached.step(), Between(between), indicator<Real>(lanes), after);
    next.assign(after);
  }

  template <class S>
  STICTION_INLINE void fire(const Step<Real>& step, Mask<Real> lanes, Real* reactions) {
    if (Events<Model, Real>(x_, wide_).pass_quietly(step, lanes)) return;
    const DetachedStep<Model, Real> detached(step);
    Path after;
    after.assign(*this);
    constexpr int observed = Model::AllEvents::observes_laws ? Model::reactions : 0;
    Real pushes[at_least_one<observed>];
    copy<observed>(reactions, pushes);
    Events<Model, Real>(after.x_, after.wide_)
        .template fire<S>(detached.step(), indicator<Real>(lanes), pushes);
    copy<observed>(pushes, reactions);
    assign(after);
  }

  // Each lane stops at a time of its own, and so needs a row of its own.
  STICTION_OUTLINE void stop_lanes(const Step<Real>& step, Between between, Real flags,
                                   Path& next) const {
    const Real fractions = between.find_crossing(step.end, next.x_);
    STICTION_ROLLED
    for (int l = 0; l < Lanes<Real>::width; ++l) {
      if (lane(flags, l) == 0) continue;
      const double fraction = lane(fractions, l);
      double row[Model::row_size];
      Between::interpolate_row(step, fraction, row);
      const Real share = splat<Real>(fraction);
      Path stopped = *this;
      for (int i = 0; i < states; ++i)
        stopped.x_[i] =
            i < Model::Bridge::interpolated ? fma(share, next.x_[i] - x_[i], x_[i]) : next.x_[i];
      for (int i = 0; i < filters; ++i)
        stopped.filtered_[i] = fma(share, next.filtered_[i] - filtered_[i], filtered_[i]);
      const Step<Real> part{step.begin, stopped.own(step.end.on(row)), share * step.h};
      Between shortened = between;
      shortened.end_on_threshold(part, share, x_, stopped.x_);
      stopped.template observe<false>(part, shortened.reactions(), shortened);
      stopped.running_ = zero<Real>();
      Real chosen = zero<Real>();
      set_lane(chosen, l, 1);
      next.take_from(stopped, chosen != zero<Real>());
    }
  }

  [[nodiscard]] STICTION_INLINE Instant<Real> own(const Instant<Real>& at) const {
    return {at.constants, at.row, filtered_, at.angles, at.noise};
  }

  template <class Function>
  STICTION_INLINE void pair_up(const Path& other, Function function) {
    for (int i = 0; i < states; ++i) function(x_[i], other.x_[i]);
    each_tracker_group([&]<class Group>()
                           STICTION_LAMBDA { pair_up_trackers<Group>(other, function); });
    for (int i = 0; i < filters; ++i) function(filtered_[i], other.filtered_[i]);
    if constexpr (Model::stops) function(running_, other.running_);
  }

  template <class Group, class Function>
  STICTION_INLINE void pair_up_trackers(const Path& other, Function& function) {
    for (int i = Group::first; i < Group::first + Group::count; ++i) {
      const int slot = states + 2 * i;
      function(x_[slot], other.x_[slot]);
      if constexpr (Group::Kind::keeps_latest) function(x_[slot + 1], other.x_[slot + 1]);
      if constexpr (Group::Kind::is_wide && !is_double<Real>) function(wide_[i], other.wide_[i]);
    }
  }

  // Gives the lanes that run and have met a threshold of `stop` within the step.
  template <class S>
  STICTION_INLINE Mask<Real> move(const Step<Real>& step, const Real* dw, Between& between,
                                  Mask<Real> runs) {
    Real admissible;
    if constexpr (Model::guarded) Model::admissible(step.end, x_, no_values<Real>(), &admissible);
    Real reactions[at_least_one<Model::reactions>];
    if constexpr (Model::is_bridged) {
      between.template advance<S>(step, x_, dw, reactions);
    } else {
      S::advance(step, x_, dw, reactions);
    }
    if constexpr (Model::guarded) {
      x_[0] = select(admissible != zero<Real>(), x_[0], not_a_number<Real>());
    }
    // The bridge joins the step's ends before any jump.
    if constexpr (Model::events == 0) {
      observe<false>(step, reactions, between);
    } else if constexpr (Model::is_bridged) {
      each_tracker_group([&]<class Group>() STICTION_LAMBDA {
        if constexpr (Group::is_bridged) track<Group, false>(step, reactions, between);
      });
    }
    Mask<Real> crosses = no_lane<Real>();
    if constexpr (Between::stops) crosses = both(runs, between.crosses(step.end, x_));
    if constexpr (Model::events > 0) {
      fire<S>(step, both(runs, invert(crosses)), reactions);
      observe<false>(step, reactions, NoBridge{});
    }
    copy<filters>(step.end.filtered, filtered_);
    return crosses;
  }

  template <bool First, class Bridged>
  STICTION_INLINE void observe(const Step<Real>& step, [[maybe_unused]] const Real* reactions,
                               [[maybe_unused]] const Bridged& between) {
    each_tracker_group([&]<class Group>() STICTION_LAMBDA {
      if constexpr (Group::Kind::follows_tangent) {
        follow_tangent<Group, First>();
      } else {
        track<Group, First>(step, reactions, between);
      }
    });
    if constexpr (Model::stops) Model::continues(step.end, x_, no_values<Real>(), &running_);
  }

  template <class Group, bool First>
  STICTION_INLINE void follow_tangent() {
    Group::Kind::template follow<First>(memory(Group::first), x_);
  }

  STICTION_INLINE Memory<Real> memory(int tracker) {
    const int slot = states + 2 * tracker;
    if constexpr (is_double<Real>) {
      return {x_[slot], x_[slot + 1], x_[slot]};
    } else {
      return {x_[slot], x_[slot + 1], wide_[tracker]};
    }
  }

  template <class Group>
  STICTION_INLINE void clear() {
    for (int i = 0; i < Group::count; ++i) {
      const Memory<Real> kept = memory(Group::first + i);
      kept.value = splat<Real>(Group::Kind::initial());
      kept.latest = infinity<Real>();
      kept.wide = splat<Wide<Real>>(Group::Kind::initial());
    }
  }

  template <int Window>
  static STICTION_INLINE bool is_open(const double* row) {
    if constexpr (Window < 0) {
      return Window == always_open;
    } else {
      return row[Window] != 0;
    }
  }

  template <class Group, bool First, class Bridged>
  STICTION_INLINE void track(const Step<Real>& step, const Real* reactions,
                             [[maybe_unused]] const Bridged& between) {
    const Tick<Real> tick{step.end.row[row::time], step.h,
                          !First && is_open<Group::window>(step.begin.row),
                          is_open<Group::window>(step.end.row)};
    if (!Group::Kind::wants(tick)) return;
    if constexpr (Group::is_bridged && requires { between.arguments(); }) {
      if (tick.was_open) return track_between<Group>(step.end, tick, between.arguments());
    }
    // As model::Arguments has them for a tracker. No step leads to the first point.
    Real arguments[Model::reactions + 1];
    arguments[0] = First ? splat<Real>(1.0) : step.h;
    copy<Model::reactions>(reactions, arguments + 1);
    Real inputs[Group::count];
    Group::inputs(step.end, x_, arguments, inputs);
    for (int i = 0; i < Group::count; ++i) {
      Group::Kind::update(memory(Group::first + i), tick, inputs[i]);
    }
  }

  template <class Group>
  STICTION_INLINE void track_between(const Instant<Real>& end, const Tick<Real>& tick,
                                     const Real* arguments) {
    Real inputs[Group::count];
    Group::between(end, x_, arguments, inputs);
    if constexpr (Group::Kind::is_wide) {
      Mask<Real> arrives = no_lane<Real>();
      for (int i = 0; i < Group::count; ++i)
        arrives = either(arrives, FirstTime::arrives(memory(Group::first + i), inputs[i]));
      if (!any(arrives)) return;
      Real fractions[Group::count];
      Group::fractions(end, x_, arguments, fractions);
      for (int i = 0; i < Group::count; ++i)
        FirstTime::update_within(memory(Group::first + i), tick, inputs[i], fractions[i]);
    } else {
      for (int i = 0; i < Group::count; ++i)
        Group::Kind::update(memory(Group::first + i), tick, inputs[i]);
    }
  }

  template <class Function>
  static STICTION_INLINE void each_tracker_group(const Function& function) {
    for_each(typename Model::TrackerGroups{}, function);
  }

  // The state, then each tracker's value and latest input, where generated functions read them.
  Real x_[states + 2 * trackers];
  // In double precision the values serve for these.
  Wide<Real> wide_[is_double<Real> ? 1 : at_least_one<trackers>];
  Real filtered_[at_least_one<filters>];
  Real running_;
};

}  // namespace stiction::kernel
