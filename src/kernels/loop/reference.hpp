// The job of a convergence study against one fine reference run, which takes Model::finest_ratio
// steps for each of the last level's.
//
// A level's interpolant is compared with the reference at every fine node, so the level must know
// where its step ends before the reference gets there. It looks ahead in the noise, which costs
// nothing but time, as noise is a pure function of the step.
#pragma once

#include "kernels/loop/joined_step.hpp"
#include "kernels/loop/ladder.hpp"

namespace stiction::kernel {

template <class Model, class Real, class Stepper, class FinestStepper>
class Reference : public Ladder<Model, Real, false> {
  using Base = Ladder<Model, Real, false>;
  using Base::levels;
  using Base::norm_size;
  using Noise = Tile<Model, Real>;
  static constexpr int vectors = Base::Owner::vectors;

 public:
  STICTION_INLINE explicit Reference(const typename Base::Owner& block)
      : Base(block), sampler_(block) {}

  STICTION_INLINE void take(int n, int count, const Noise& tile) {
    STICTION_ROLLED
    for (int i = 0; i < count; ++i) step(n + i, tile, i);
  }

 private:
  STICTION_INLINE void step(int n, const Noise& tile, int index) {
    Real target[vectors][norm_size];
    const double* begin = this->row(levels, n);
    STICTION_ROLLED_ON_CPU
    for (int v = 0; v < this->block().used(); ++v) {
      Real dw[increments_of<Model>];
      Real before[norm_size];
      tile.increments(index, v, begin, dw);
      this->filters(v).advance(this->block().at(v, begin), tile, index, v);
      this->level(levels)[v].template advance<FinestStepper>(
          this->block().at(v, begin), dw, this->filters(v).outputs(), before, target[v]);
    }
    STICTION_ROLLED
    for (int l = 0; l < levels; ++l) {
      const int shift = levels - 1 - l;
      const int ratio = Model::finest_ratio << shift;
      const int own_step = (n / Model::finest_ratio) >> shift;
      const int done = n + 1 - own_step * ratio;
      if (done == 1) look_ahead(l, own_step, n, ratio);
      const Real fraction = splat<Real>(static_cast<double>(done) / ratio);
      STICTION_ROLLED_ON_CPU
      for (int v = 0; v < this->block().used(); ++v) {
        if (done == ratio) {
          this->level(l)[v].record_node(after_[l][v], target[v]);
          if (l == 0) this->record_size(v, target[v]);
        } else {
          Real between[norm_size];
          for (int i = 0; i < norm_size; ++i) {
            between[i] = before_[l][v][i] + fraction * (after_[l][v][i] - before_[l][v][i]);
          }
          this->level(l)[v].record_between(between, target[v]);
        }
      }
    }
  }

  STICTION_INLINE void look_ahead(int level, int own_step, int first, int count) {
    JoinedStep<Model, Real> joined[vectors];
    // The filters have already taken the step `first`.
    Filters<Model, Real> later[vectors];
    for (int v = 0; v < this->block().used(); ++v) later[v] = this->filters(v);
    STICTION_ROLLED
    for (int n = first; Noise::components > 0 && n < first + count; ++n) {
      const int index = n % Noise::steps;
      if (n - index != ahead_first_) {
        ahead_first_ = n - index;
        sampler_.fill(sampler_.counter_at(ahead_first_), Noise::steps, ahead_);
      }
      for (int v = 0; v < this->block().used(); ++v) {
        Real dw[increments_of<Model>];
        ahead_.increments(index, v, this->row(levels, n), dw);
        joined[v].add(this->level(level)[v].path, this->block().at(v, this->row(level, own_step)),
                      dw, Base::Owner::step_size(this->row(levels, n)));
        if (n > first) {
          later[v].advance(this->block().at(v, this->row(levels, n)), ahead_, index, v);
        }
      }
    }
    STICTION_ROLLED_ON_CPU
    for (int v = 0; v < this->block().used(); ++v) {
      Real dw[increments_of<Model>];
      joined[v].finish(dw);
      this->level(level)[v].template advance<Stepper>(
          this->block().at(v, this->row(level, own_step)), dw, later[v].outputs(),
          before_[level][v], after_[level][v]);
    }
  }

  Sampler<Model, Real> sampler_;
  Noise ahead_;
  int ahead_first_ = -1;
  Real before_[levels][vectors][norm_size];
  Real after_[levels][vectors][norm_size];
};

}  // namespace stiction::kernel
