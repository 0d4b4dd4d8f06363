// The job of a plain run: one path a lane, sampled at the output times.
//
// Between two events of the time table the steps are uniform: they have one length, and nothing is
// written. Unless the model reads the time, they read no new row either.
#pragma once

#include "kernels/loop/curve_store.hpp"
#include "kernels/loop/filters.hpp"
#include "kernels/loop/joined_step.hpp"
#include "kernels/loop/span.hpp"
#include "kernels/loop/vectors.hpp"

namespace stiction::kernel {

template <class Model, class Real, class Stepper>
class Run {
 public:
  using Owner = Block<Model, Real>;
  using Noise = Tile<Model, Real>;
  static constexpr int max_carried =
      Path<Model, Real>::max_carried + Filters<Model, Real>::max_carried;

  static constexpr bool coarsens = true;

  // A thread of a GPU keeps a tile in registers only in a loop that is written out.
  static constexpr bool unrolls_uniform_tiles =
      Owner::lanes == 1 && !Model::has_knots && Model::curve_cells == 0 && Model::events == 0 &&
      Model::states <= 16 && Noise::components <= 8 && Noise::steps * Model::step_operations <= 800;

  STICTION_INLINE explicit Run(const Owner& block) : block_(block), curves_(block) {
    turn_to(block.launch().tables[0]);
  }

  STICTION_INLINE void start(int v) {
    State& state = states_[v];
    state.filters.start(block_.at(v, row_));
    state.path.start(block_.at(v, row_), state.filters.outputs());
    if (is_output()) sample(v, 0);
    if constexpr (has_curves) {
      record(state, block_.at(v, row_), 0, v);
      if (v + 1 == block_.used()) curves_.take(1);
    }
  }

  template <class Visitor>
  STICTION_INLINE void transfer(int v, Visitor& visit) {
    states_[v].path.transfer(visit);
    states_[v].filters.transfer(visit);
  }

  STICTION_INLINE void renew(int v) { states_[v].path.renew(block_.at(v, row_)); }

  STICTION_INLINE void prepare([[maybe_unused]] int v) {
    if constexpr (remembered > 0) {
      states_[v].path.template remember<Stepper>(block_.at(v, row_), states_[v].remembered);
    }
  }

  [[nodiscard]] STICTION_INLINE Mask<Real> failed(int v) const { return states_[v].path.failed(); }

  STICTION_INLINE void take(int n, int count, const Noise& tile) {
    const int coarsening = variates_of<Model> > 0 ? block_.launch().coarsening : 0;
    STICTION_ROLLED
    for (int first = 0; first < count;) {
      int end = event_ - n < count ? event_ - n : count;
      if constexpr (has_curves) end = end - first < Curves::depth ? end : first + Curves::depth;
      step_vectors<vectors_in_registers<Model, Real, kept_values>>(
          block_, states_, end - first,
          [&](int i, int v, const Instant<Real>& at, State& state) STICTION_LAMBDA {
            advance(state, at, v, n + first + i, n + first + i + 1 == event_, tile, first + i,
                    coarsening);
            if constexpr (has_curves) {
              const int point = n + first + i + 1;
              record(state, at.on(Model::has_every_row ? table_row(point) : row_), i, v);
            }
          });
      if constexpr (has_curves) curves_.take(end - first);
      first = end;
      if (n + end == event_) reach_event();
    }
  }

  // Gives the first step that it has not taken.
  STICTION_INLINE int take_uniform_tiles(int n, int steps, const Sampler<Model, Real>& sampler) {
    const int uniform = (event_ - 1 < steps ? event_ - 1 : steps) - n;
    const u32 end = sampler.counter_at(n + uniform / Noise::steps * Noise::steps);
    // Two tiles share the work on Philox's keys.
    STICTION_UNROLL_ON_GPU(Noise::steps * Model::step_operations <= 100 ? 2 : 1)
    for (u32 counter = sampler.counter_at(n); counter != end && !have_all_stopped();
         counter += Noise::counters, n += Noise::steps) {
      Noise tile;
      sampler.fill(counter, Noise::steps, tile);
      STICTION_UNROLLED
      for (int i = 0; i < Noise::steps; ++i)
        advance(states_[0], block_.at(0, row_), 0, n + i, false, tile, i, 0);
    }
    return n;
  }

  // Once every path has stopped, only the outputs are left to write.
  STICTION_INLINE bool skip(int n, int count) {
    if (!have_all_stopped()) return false;
    STICTION_ROLLED
    while (event_ <= n + count) reach_event();
    if constexpr (has_curves) curves_.skip(count);
    return true;
  }

  STICTION_INLINE void leave() {
    if constexpr (has_curves) curves_.leave();
  }

  STICTION_INLINE void finish(int v) {
    const Path<Model, Real>& path = states_[v].path;
    Mask<Real> lost = either(failed(v), path.reports_failure(block_.at(v, row_)));
    if constexpr (has_curves) lost = either(lost, curves_.failed(v));
    block_.write_status(v, lost, path.stopped());
    if constexpr (Model::is_resampled) {
      Wide<Real> values[Model::observables];
      path.report(block_.at(v, row_), values);
      for (int i = 0; i < Model::observables; ++i)
        store(values[i], block_.samples(column::header + i, v));
    }
  }

 private:
  static constexpr bool has_curves = Model::curve_cells > 0;
  using Curves = Choice<has_curves, CurveStore<Model, Real>, NoCurves>;

  // A guard, an event or the scaling of a tangent changes the state after the scheme has seen it.
  // The step's length has tangents of its own.
  static constexpr bool forgets =
      remembers_no_state<Stepper>
          ? tangents<Real> != 0
          : Model::guarded || Model::events > 0 || tangents<Real> != Model::sensitivities;
  static constexpr int remembered = forgets ? 0 : remembered_by<Stepper>;

  static constexpr int kept_values = Model::states + Model::trackers + Model::filter_states;

  struct State {
    Path<Model, Real> path;
    Filters<Model, Real> filters;
    Real remembered[at_least_one<Run::remembered>];

    STICTION_INLINE void assign(const State& other) {
      path.assign(other.path);
      filters.assign(other.filters);
      copy<Run::remembered>(other.remembered, remembered);
    }
  };

  STICTION_INLINE void advance(State& state, const Instant<Real>& at, int v, int n,
                               bool ends_at_event, const Noise& tile, int index,
                               int coarsening) const {
    const double* begin = Model::has_every_row ? table_row(n) : row_;
    const double* end = Model::has_every_row || ends_at_event ? begin + Model::row_size : begin;
    // The tangent of a step's length may change between events.
    const double* length = tangents<Real> == 0 ? row_ : begin;
    Real dw[increments_of<Model>];
    if (coarsening == 0) {
      tile.increments(index, v, length, dw);
    } else if constexpr (variates_of<Model> > 0) {
      JoinedStep<Model, Real> joined;
      STICTION_ROLLED
      for (int k = 0; k < 1 << coarsening; ++k) {
        tile.variates_at((index << coarsening) + k, v, dw);
        joined.add(state.path, at.on(begin), dw, splat<Real>(1.0));
      }
      joined.finish(dw);
      Noise::scale(splat<Real>(coarsening == 1 ? 0.70710678118654752 : 0.5), dw);
      if constexpr (!Model::gathers_root_step) Noise::scale(Owner::root_step(length), dw);
    }
    state.filters.advance(at.on(begin), tile, index, v);
    Step<Real> step{at.on(begin), at.on(end), Owner::step_size(length)};
    if constexpr (remembered > 0) step.remembered = state.remembered;
    state.path.template advance<Stepper>(step, dw, state.filters.outputs());
  }

  STICTION_INLINE void record(const State& state, const Instant<Real>& at, int index, int v) {
    Real values[Model::curve_inputs];
    state.path.curve_inputs(at, values);
    curves_.record(index, v, values);
  }

  [[nodiscard]] STICTION_INLINE bool have_all_stopped() const {
    if constexpr (!Model::stops) return false;
    for (int v = 0; v < block_.used(); ++v) {
      if (any(invert(states_[v].path.stopped()))) return false;
    }
    return true;
  }

  [[nodiscard]] STICTION_INLINE const double* table_row(int n) const {
    return block_.launch().tables[0] + i64{n} * Model::row_size;
  }

  STICTION_INLINE void turn_to(const double* row) {
    row_ = row;
    event_ = static_cast<int>(static_cast<i64>(row[row::next_event]) - block_.launch().begin);
    block_.set_step_constants(row);
  }

  STICTION_INLINE void reach_event() {
    const int n = event_;
    turn_to(Model::has_every_row ? table_row(n) : row_ + Model::row_size);
    if (!is_output()) return;
    STICTION_ROLLED_ON_CPU
    for (int v = 0; v < block_.used(); ++v) sample(v, n);
  }

  [[nodiscard]] STICTION_INLINE bool is_output() const { return row_[row::output] >= 0; }

  STICTION_INLINE void sample(int v, [[maybe_unused]] int n) const {
    Wide<Real> values[at_least_one<Model::observables>];
    states_[v].path.report(block_.at(v, row_), values);
    const i64 first = column::header + Model::curve_cells +
                      static_cast<i64>(row_[row::output]) * Model::observables;
    for (int i = 0; i < Model::observables; ++i) store(values[i], block_.samples(first + i, v));
    // The tangents at the end follow the last output.
    if constexpr (Model::sensitivities != 0) {
      if (block_.launch().begin + n != block_.launch().steps) return;
      for (int i = 0; i < Model::observables; ++i) {
        for (int k = 0; k < Model::sensitivities; ++k) {
          store(values[i].tangent[k], block_.samples(first + (1 + k) * Model::observables + i, v));
        }
      }
    }
  }

  const Owner& block_;
  const double* row_;  // of the last event, or of the span's start
  int event_;          // the next, in steps of the span
  State states_[Owner::vectors];
  Curves curves_;
};

}  // namespace stiction::kernel
