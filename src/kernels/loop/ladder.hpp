// What every convergence study keeps: a path on each of Model::levels grids, one more on a finer
// grid, and each level's largest distance so far from the path that it is compared with.
#pragma once

#include "kernels/lanes/elementary.hpp"
#include "kernels/loop/filters.hpp"
#include "kernels/loop/path.hpp"
#include "kernels/loop/span.hpp"

namespace stiction::kernel {

// With AgainstNext each level is compared with the next finer one, and otherwise with the finest.
template <class Model, class Real, bool AgainstNext>
class Ladder {
 public:
  using Owner = Block<Model, Real>;
  using OnePath = Path<Model, Real>;
  static constexpr int levels = Model::levels;
  static constexpr int norm_size = Model::compared_count;
  static constexpr int max_carried = (levels + 1) * (OnePath::max_carried + 2) + 1 + Model::noises +
                                     Filters<Model, Real>::max_carried;
  // Beyond this many kept values, unrolling the loops over levels spills a GPU's registers.
  static constexpr bool is_small =
      (levels + 1) * (Model::states + 2 * OnePath::trackers + 2 + Model::noises + norm_size) <= 80;
  static constexpr bool unrolls_uniform_tiles = false;
  static constexpr bool coarsens = false;
  static constexpr int unrolled_levels = is_small ? levels + 1 : 1;

  STICTION_INLINE explicit Ladder(const Owner& block) : block_(block) {}

  STICTION_INLINE void start(int v) {
    filters_[v].start(block_.at(v, row(0, 0)));
    levels_[0][v].path.start(block_.at(v, row(0, 0)), filters_[v].outputs());
    size_[v] = zero<Real>();
    levels_[0][v].sup = levels_[0][v].nodes = zero<Real>();
    STICTION_UNROLL_ON_GPU(unrolled_levels)
    for (int l = 1; l <= levels; ++l) levels_[l][v] = levels_[0][v];
  }

  template <class Visitor>
  STICTION_INLINE void transfer(int v, Visitor& visit) {
    visit(size_[v]);
    filters_[v].transfer(visit);
    levels_[levels][v].path.transfer(visit);
    STICTION_UNROLL_ON_GPU(unrolled_levels)
    for (int l = 0; l < levels; ++l) {
      levels_[l][v].path.transfer(visit);
      visit(levels_[l][v].sup);
      visit(levels_[l][v].nodes);
    }
  }

  [[nodiscard]] STICTION_INLINE Mask<Real> failed(int v) const {
    Mask<Real> found = levels_[levels][v].path.failed();
    STICTION_UNROLL_ON_GPU(unrolled_levels)
    for (int l = 0; l < levels; ++l) {
      found = either(found, either(levels_[l][v].path.failed(),
                                   invert(is_finite(levels_[l][v].sup + levels_[l][v].nodes))));
    }
    return found;
  }

  static STICTION_INLINE void prepare(int /*v*/) {}

  static STICTION_INLINE void leave() {}

  static STICTION_INLINE bool skip(int /*n*/, int /*count*/) { return false; }

  STICTION_INLINE void finish(int v) {
    const Launch& launch = block_.launch();
    const Instant<Real> end =
        block_.at(v, row(levels, static_cast<int>(launch.end - launch.begin)));
    Mask<Real> lost = either(failed(v), levels_[levels][v].path.reports_failure(end));
    Real target[norm_size];
    Wide<Real> target_observables[at_least_one<observables>];
    levels_[levels][v].path.compared(end, target);
    levels_[levels][v].path.report(end, target_observables);
    store(widen(size_[v]), block_.samples(column::header, v));
    for (int i = 0; i < observables; ++i) {
      store(target_observables[i], block_.samples(column::header + 1 + i, v));
    }

    STICTION_UNROLL_ON_GPU(unrolled_levels)
    for (int l = levels - 1; l >= 0; --l) {
      Real own[norm_size];
      Wide<Real> own_observables[at_least_one<observables>];
      levels_[l][v].path.compared(end, own);
      levels_[l][v].path.report(end, own_observables);
      lost = either(lost, levels_[l][v].path.reports_failure(end));
      const int first = first_column(l);
      store(widen(max(levels_[l][v].sup, levels_[l][v].nodes)),
            block_.samples(first + level_column::sup, v));
      store(widen(levels_[l][v].nodes), block_.samples(first + level_column::nodes, v));
      store(widen(squared_distance(own, target)), block_.samples(first + level_column::at_end, v));
      for (int i = 0; i < observables; ++i) {
        write_difference(own_observables[i], target_observables[i],
                         block_.samples(first + level_column::header + i, v));
      }
      if constexpr (AgainstNext) {
        copy<norm_size>(own, target);
        copy<observables>(own_observables, target_observables);
      }
    }
    if (launch.moment != 2) raise_squares(v, launch.moment);
    block_.write_status(v, lost, levels_[levels][v].path.stopped());
  }

 protected:
  static constexpr int observables = Model::observables;

  [[nodiscard]] STICTION_INLINE const double* row(int level, int n) const {
    return block_.launch().tables[level] + i64{n} * Model::row_size;
  }

  static STICTION_INLINE Real squared_distance(const Real* a, const Real* b) {
    Real gap[norm_size];
    for (int i = 0; i < norm_size; ++i) gap[i] = a[i] - b[i];
    return dot<norm_size>(gap, gap);
  }

  // The finest grid is one too, though it is compared with none.
  struct Level {
    OnePath path;
    Real sup;  // between the nodes
    Real nodes;

    // Gives the compared variables before and after the step.
    template <class Stepper>
    STICTION_INLINE void advance(const Instant<Real>& begin, const Real* dw, const Real* filtered,
                                 Real* before, Real* after) {
      const Step<Real> step{begin, begin.on(begin.row + Model::row_size),
                            Owner::step_size(begin.row)};
      path.compared(step.begin, before);
      path.template advance<Stepper>(step, dw, filtered);
      path.compared(step.end, after);
    }

    STICTION_INLINE void record_between(const Real* own, const Real* target) {
      sup = larger(sup, squared_distance(own, target));
    }

    STICTION_INLINE void record_node(const Real* own, const Real* target) {
      nodes = larger(nodes, squared_distance(own, target));
    }

    STICTION_INLINE void assign(const Level& other) {
      path.assign(other.path);
      sup = other.sup;
      nodes = other.nodes;
    }
  };

  // From the finest path's compared variables, at the coarsest nodes. A coarser path may be
  // unstable, and far larger.
  STICTION_INLINE void record_size(int v, const Real* finest) {
    size_[v] = larger(size_[v], dot<norm_size>(finest, finest));
  }

  // One for each vector.
  STICTION_INLINE Level* level(int index) { return levels_[index]; }
  [[nodiscard]] STICTION_INLINE const Owner& block() const { return block_; }
  STICTION_INLINE Filters<Model, Real>& filters(int v) { return filters_[v]; }

 private:
  // A NaN in a compared state variable fails the path by itself; one in an expression must be kept.
  static STICTION_INLINE Real larger(Real largest, Real value) {
    if constexpr (Model::compares_states) return select(value > largest, value, largest);
    return max(largest, value);
  }

  static STICTION_INLINE int first_column(int level) {
    return column::header + 1 + observables + level * (level_column::header + observables);
  }

  // In double precision, where a high power of a small error does not underflow.
  STICTION_INLINE void raise_squares(int v, double moment) const {
    STICTION_ROLLED
    for (int k = 0; k < levels * level_column::header; ++k) {
      double* to =
          block_.samples(first_column(k / level_column::header) + k % level_column::header, v);
      STICTION_ROLLED
      for (int i = 0; i < Owner::width; ++i) to[i] = exp(0.5 * moment * log(to[i]));
    }
  }

  // A difference with a missing value is missing too.
  static STICTION_INLINE void write_difference(const Wide<Real>& coarse, const Wide<Real>& fine,
                                               double* to) {
    double subtracted[Owner::width];
    store(coarse, to);
    store(fine, subtracted);
    for (int i = 0; i < Owner::width; ++i) {
      const double difference = to[i] - subtracted[i];
      to[i] = select(is_finite(difference), difference, STICTION_INFINITY);
    }
  }

  const Owner& block_;
  Level levels_[levels + 1][Owner::vectors];
  Real size_[Owner::vectors];
  Filters<Model, Real> filters_[Owner::vectors];
};

}  // namespace stiction::kernel
