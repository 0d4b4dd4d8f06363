// One path on one grid: its state, its trackers, and whether it still runs.
#pragma once

#include "kernels/laws/resolve.hpp"
#include "kernels/observers/trackers.hpp"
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
    each_tracker_group([this]<class Group>() STICTION_LAMBDA { clear<Group>(); });
    observe<true>(projection, reactions);
  }

  // `filtered` holds the filters' outputs at the step's end.
  template <Scheme<Real> S>
  STICTION_INLINE void advance(const Step<Real>& when, const Real* dw, const Real* filtered) {
    Step<Real> step = when;
    step.begin.filtered = filtered_;
    step.end.filtered = filtered;
    if constexpr (Model::stops) {
      Path next = *this;
      next.template move<S>(step, dw);
      const Mask<Real> runs = running_ != zero<Real>();
      pair_up(next, [runs](auto& kept, const auto& moved) { kept = select(runs, moved, kept); });
    } else {
      move<S>(step, dw);
    }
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
  [[nodiscard]] STICTION_INLINE Instant<Real> own(const Instant<Real>& at) const {
    return {at.constants, at.row, filtered_, at.angles};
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

  template <class S>
  STICTION_INLINE void move(const Step<Real>& step, const Real* dw) {
    Real admissible;
    if constexpr (Model::guarded) Model::admissible(step.end, x_, no_values<Real>(), &admissible);
    Real reactions[at_least_one<Model::reactions>];
    S::advance(step, x_, dw, reactions);
    if constexpr (Model::guarded) {
      x_[0] = select(admissible != zero<Real>(), x_[0], not_a_number<Real>());
    }
    observe<false>(step, reactions);
    copy<filters>(step.end.filtered, filtered_);
  }

  template <bool First>
  STICTION_INLINE void observe(const Step<Real>& step, [[maybe_unused]] const Real* reactions) {
    each_tracker_group([&]<class Group>()
                           STICTION_LAMBDA { track<Group, First>(step, reactions); });
    if constexpr (Model::stops) Model::continues(step.end, x_, no_values<Real>(), &running_);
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

  template <class Group, bool First>
  STICTION_INLINE void track(const Step<Real>& step, const Real* reactions) {
    const Tick<Real> tick{step.end.row[row::time], step.h,
                          !First && is_open<Group::window>(step.begin.row),
                          is_open<Group::window>(step.end.row)};
    if (!Group::Kind::wants(tick)) return;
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
