// The job of a convergence study in which the finest grid has twice the steps of the last level.
//
// All levels advance in one pass. The finest grid takes a short run of steps, and each level in
// turn takes half as many, from the sums of their increments. Above those, the levels are the
// digits of a binary counter: one that is half way through its step keeps the increment so far.
//
// Each level is compared, at its nodes and its midpoints, with the next finer one, or where
// Model::has_exact_solution with the finest.
#pragma once

#include "kernels/loop/joined_step.hpp"
#include "kernels/loop/ladder.hpp"
#include "kernels/loop/vectors.hpp"

namespace stiction::kernel {

template <class Model, class Real, class Stepper, class FinestStepper>
class Halving : public Ladder<Model, Real, !Model::has_exact_solution> {
  using Base = Ladder<Model, Real, !Model::has_exact_solution>;
  using Base::levels;
  using Base::norm_size;
  using Level = typename Base::Level;
  using Noise = Tile<Model, Real>;
  static constexpr int vectors = Base::Owner::vectors;
  static constexpr int noises = Model::noises;
  static constexpr int increments = noises + variates_of<Model>;
  static constexpr int filter_outputs = Model::FilterSizes::count;
  static constexpr bool exact = Model::has_exact_solution;

 public:
  STICTION_INLINE explicit Halving(const typename Base::Owner& block) : Base(block) {}

  STICTION_INLINE void start(int v) {
    Base::start(v);
    for (int j = 0; exact && j < noises; ++j) brownian_[v][j] = zero<Real>();
  }

  // Spans end at coarsest nodes, where no level is half way.
  template <class Visitor>
  STICTION_INLINE void transfer(int v, Visitor& visit) {
    Base::transfer(v, visit);
    for (int j = 0; exact && j < noises; ++j) visit(brownian_[v][j]);
  }

  STICTION_INLINE void take(int n, int count, const Noise& tile) {
    STICTION_ROLLED
    for (int first = 0; first < count; first += run) {
      const int steps = count - first < run ? count - first : run;
      Handover handovers[run][vectors];
      take_finest(n + first, steps, tile, run == Noise::steps ? 0 : first, handovers);
      take_coarser(n + first, steps, handovers);
    }
  }

 private:
  // What a level passes to the next coarser one: its step's increments, and at the step's end the
  // values to compare with and the filters' outputs.
  struct Handover {
    Real dw[increments_of<Model>];
    Real target[norm_size];
    Real filtered[at_least_one<filter_outputs>];
  };

  // A run is a power of two, whose handovers stay in the first-level cache or in a GPU's
  // registers.
  static constexpr int room = 16384 / static_cast<int>(sizeof(Handover) * vectors);
  static constexpr int depth = Base::Owner::lanes == 1            ? (Base::is_small ? 2 : 0)
                               : room >= 16 && Noise::steps >= 16 ? 4
                               : room >= 8 && Noise::steps >= 8   ? 3
                               : room >= 4                        ? 2
                                                                  : 0;
  static constexpr int run = 1 << depth;
  static constexpr int unrolled = Base::is_small ? run : 0;
  static constexpr int path_values = Model::states + Model::trackers + filter_outputs;

  STICTION_INLINE void take_finest(int n, int steps, const Noise& tile, int index,
                                   Handover (&handovers)[run][vectors]) {
    step_vectors<vectors_in_registers<Model, Real, path_values>, unrolled>(
        this->block(), this->level(levels), steps,
        [&](int i, int v, const Instant<Real>& at, Level& finest) STICTION_LAMBDA {
          const Instant<Real> begin = at.on(this->row(levels, n + i));
          Handover& own = handovers[i][v];
          tile.increments(index + i, v, begin.row, own.dw);
          for (int j = 0; exact && j < noises; ++j) brownian_[v][j] = brownian_[v][j] + own.dw[j];
          if constexpr (exact) copy<variates_of<Model>>(own.dw + noises, brownian_[v] + noises);
          this->filters(v).advance(begin, tile, index + i, v);
          copy<filter_outputs>(this->filters(v).outputs(), own.filtered);
          Real before[norm_size];
          finest.template advance<FinestStepper>(begin, exact ? brownian_[v] : own.dw, own.filtered,
                                                 before, own.target);
          if (((n + i + 1) & ((1 << levels) - 1)) == 0) this->record_size(v, own.target);
        });
  }

  // A `break` would give the levels one exit, with a run-time index that costs a GPU its registers.
  STICTION_INLINE void take_coarser(int n, int steps, Handover (&handovers)[run][vectors]) {
    bool carries = true;
    STICTION_UNROLL_ON_GPU(Base::unrolled_levels)
    for (int l = levels - 1; l >= 0; --l) {
      if (!carries) continue;
      const bool is_in_run = levels - l <= depth;
      carries = is_in_run || (n & 1) != 0;
      n >>= 1;
      if (is_in_run) steps /= 2;
      if (!carries) {
        STICTION_ROLLED_ON_CPU
        for (int v = 0; v < this->block().used(); ++v) {
          copy<increments>(handovers[0][v].dw, halfway_[l][v].dw);
          copy<norm_size>(handovers[0][v].target, halfway_[l][v].target);
        }
        continue;
      }
      step_vectors<vectors_in_registers<Model, Real, path_values + 2>, unrolled / 2>(
          this->block(), this->level(l), is_in_run ? steps : 1,
          [&](int i, int v, const Instant<Real>& at, Level& level) STICTION_LAMBDA {
            complete(at.on(this->row(l, n + i)), is_in_run ? handovers[2 * i][v] : halfway_[l][v],
                     handovers[is_in_run ? 2 * i + 1 : 0][v], level, handovers[i][v]);
          });
    }
  }

  // `sum` may be either half.
  static STICTION_INLINE void complete(const Instant<Real>& begin, const Handover& first,
                                       const Handover& second, Level& level, Handover& sum) {
    Real dw[increments_of<Model>];
    if constexpr (variates_of < Model >> 0) {
      const Real half = splat<Real>(0.5 * begin.row[row::step]);
      JoinedStep<Model, Real> joined;
      joined.add(level.path, begin, first.dw, half);
      joined.add(level.path, begin, second.dw, half);
      joined.finish(dw);
    } else {
      for (int j = 0; j < noises; ++j) dw[j] = first.dw[j] + second.dw[j];
    }
    Real middle[norm_size];
    Real after[norm_size];
    level.template advance<Stepper>(begin, dw, second.filtered, middle, after);
    for (int i = 0; i < norm_size; ++i) middle[i] = splat<Real>(0.5) * (middle[i] + after[i]);
    level.record_between(middle, first.target);
    level.record_node(after, second.target);
    copy<increments>(dw, sum.dw);
    copy<norm_size>(exact ? second.target : after, sum.target);
    copy<filter_outputs>(second.filtered, sum.filtered);
  }

  Handover halfway_[levels][vectors];
  Real brownian_[vectors][increments_of<Model>];
};

}  // namespace stiction::kernel
