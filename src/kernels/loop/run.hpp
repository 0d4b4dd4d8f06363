// The job of a plain run: one path a lane, sampled at the output times.
#pragma once

#include "kernels/loop/filters.hpp"
#include "kernels/loop/path.hpp"
#include "kernels/loop/span.hpp"

namespace stiction::kernel {

template <class Model, class Real, class Stepper>
class Run {
 public:
  using Owner = Block<Model, Real>;
  static constexpr int max_carried =
      Path<Model, Real>::max_carried + Filters<Model, Real>::max_carried;
  static constexpr bool is_small = Model::states <= 8 && Tile<Model, Real>::components <= 8;

  // A thread of a GPU cannot share the reading of the time table with other lanes, so a small model
  // has a second loop there, which reads no more than it must.
  static constexpr bool coasts =
      Owner::lanes == 1 && is_small && Model::is_brief && !Model::stops && slopes<Real> == 0;

  STICTION_INLINE explicit Run(const Owner& block) : block_(block) {}

  STICTION_INLINE void start(int v) {
    filters_[v].start(block_.at(v, row(0)));
    paths_[v].start(block_.at(v, row(0)), filters_[v].outputs());
    if (is_output(row(0))) sample(v, row(0));
  }

  template <class Visitor>
  STICTION_INLINE void transfer(int v, Visitor& visit) {
    paths_[v].transfer(visit);
    filters_[v].transfer(visit);
  }

  STICTION_INLINE void prepare([[maybe_unused]] int v) {
    if constexpr (remembered > 0) {
      block_.pace(row(0));
      paths_[v].template remember<Stepper>(block_.at(v, row(0)), remembered_[v]);
    }
  }

  [[nodiscard]] STICTION_INLINE Mask<Real> failed(int v) const { return paths_[v].failed(); }

  STICTION_INLINE void step(int n, const Tile<Model, Real>& tile, int index) {
    const double* begin = row(n);
    block_.pace(begin);
    STICTION_ROLLED_ON_CPU
    for (int v = 0; v < block_.used(); ++v) advance(v, begin, tile, index);
    sample_all(begin + Model::row_size);
  }

  // The steps see copies of their rows, in which the compiler knows that the length does not
  // change.
  STICTION_INLINE int coast(int n, int steps, Tile<Model, Real>& tile) {
    constexpr int count = Tile<Model, Real>::steps;
    const double* first = row(n);
    const auto steady = static_cast<int>(first[row::steady]);
    const int end = n + (steady < steps - n ? steady : steps - n) / count * count;
    const double step = first[row::step];
    const double root_step = first[row::root_step];
    block_.pace(first);
    STICTION_ROLLED
    for (; n < end; n += count) {
      tile.fill(n, count);
      STICTION_UNROLLED
      for (int i = 0; i < count; ++i) {
        double rows[2 * Model::row_size];
        copy<2 * Model::row_size>(row(n + i), rows);
        rows[row::step] = step;
        rows[row::root_step] = root_step;
        advance(0, rows, tile, i);
      }
    }
    return n;
  }

  // Once every path has stopped, only the outputs are left to write.
  STICTION_INLINE bool skip(int n, int count) {
    if constexpr (!Model::stops) return false;
    for (int v = 0; v < block_.used(); ++v) {
      if (any(invert(paths_[v].stopped()))) return false;
    }
    STICTION_ROLLED
    for (int i = 1; i <= count; ++i) sample_all(row(n + i));
    return true;
  }

  STICTION_INLINE void finish(int v) {
    const Launch& launch = block_.launch();
    const Instant<Real> end = block_.at(v, row(static_cast<int>(launch.end - launch.begin)));
    block_.write_status(v, either(failed(v), paths_[v].reports_failure(end)), paths_[v].stopped());
  }

 private:
  // A guard spoils the state after the scheme has seen it.
  static constexpr int remembered = Model::guarded ? 0 : remembered_by<Stepper>;

  STICTION_INLINE void advance(int v, const double* begin, const Tile<Model, Real>& tile,
                               int index) {
    Real dw[at_least_one<Model::noises>];
    tile.increments(index, v, begin, dw);
    filters_[v].advance(block_.at(v, begin), tile, index, v);
    Step<Real> step = block_.step(v, begin);
    if constexpr (remembered > 0) step.remembered = remembered_[v];
    paths_[v].template advance<Stepper>(step, dw, filters_[v].outputs());
  }
  [[nodiscard]] STICTION_INLINE const double* row(int n) const {
    return block_.launch().tables[0] + i64{n} * Model::row_size;
  }

  static STICTION_INLINE bool is_output(const double* at) { return at[row::output] >= 0; }

  STICTION_INLINE void sample(int v, const double* at) const {
    Wide<Real> values[at_least_one<Model::observables>];
    paths_[v].report(block_.at(v, at), values);
    const i64 first = column::header + static_cast<i64>(at[row::output]) * Model::observables;
    for (int i = 0; i < Model::observables; ++i) store(values[i], block_.samples(first + i, v));
    // The slopes at the end follow the last output.
    if constexpr (slopes<Real> != 0) {
      const Launch& launch = block_.launch();
      if (launch.end != launch.steps || at != row(static_cast<int>(launch.end - launch.begin))) {
        return;
      }
      for (int i = 0; i < Model::observables; ++i) {
        for (int k = 0; k < slopes<Real>; ++k) {
          store(values[i].slope[k], block_.samples(first + (1 + k) * Model::observables + i, v));
        }
      }
    }
  }

  STICTION_INLINE void sample_all(const double* at) const {
    if (!is_output(at)) return;
    STICTION_ROLLED_ON_CPU
    for (int v = 0; v < block_.used(); ++v) sample(v, at);
  }

  const Owner& block_;
  Path<Model, Real> paths_[Owner::vectors];
  Filters<Model, Real> filters_[Owner::vectors];
  Real remembered_[Owner::vectors][at_least_one<remembered>];
};

}  // namespace stiction::kernel
