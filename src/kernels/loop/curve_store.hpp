// The memory of a block's curves. It gathers their inputs while the paths step, and hands those on
// a few grid points at a time. What it carries lies in the last columns before the knots'.
#pragma once

#include "kernels/loop/block.hpp"
#include "kernels/observers/curves.hpp"
#include "kernels/observers/response_spectrum.hpp"

namespace stiction::kernel {

struct NoCurves {
  template <class Owner>
  STICTION_INLINE explicit NoCurves(const Owner& /*block*/) {}
};

template <class... Curves>
struct Schedules;

template <class Curve>
struct ScheduleOf : Curve::Kind::Schedule {
  STICTION_INLINE ScheduleOf(const double* settings, i64 point)
      : Curve::Kind::Schedule(settings + Curve::first_setting, point) {}
};

template <class... Curves>
struct Schedules<List<Curves...>> : ScheduleOf<Curves>... {
  STICTION_INLINE Schedules(const double* settings, i64 point)
      : ScheduleOf<Curves>(settings, point)... {}
};

template <class Model, class Real>
class CurveStore {
  using Owner = Block<Model, Real>;
  using Curves = typename Model::Curves;

 public:
  // The grid points whose inputs it holds.
  static constexpr int depth = Owner::lanes == 1 ? 4 : 16;

  STICTION_INLINE explicit CurveStore(const Owner& block)
      : block_(block),
        next_point_(block.launch().begin == 0 ? 0 : block.launch().begin + 1),
        schedules_(block.launch().curves, next_point_) {
    for (int b = 0; b < used_bundles(); ++b) {
      STICTION_ROLLED
      for (Vector(&row)[vectors] : inputs_[b]) clear(row);
      STICTION_ROLLED
      for (Vector(&row)[vectors] : kept_[b]) clear(row);
      STICTION_ROLLED
      for (u32(&row)[lanes] : counts_[b]) clear(row);
    }
    if (next_point_ > 0) each_kept([](Vector& own, const double* carried) { load(carried, own); });
  }

  // The inputs of the block's vector `v`, at the `index`th grid point since the last `take`.
  STICTION_INLINE void record(int index, int v, const Real* values) {
    const int first = v * Owner::width;
    for (int i = 0; i < inputs; ++i) {
      double given[Owner::width];
      store(widen(values[i]), given);
      STICTION_UNROLLED
      for (int l = 0; l < Owner::width; l += width)
        load(given + l, inputs_[first / lanes][index * inputs + i][(first % lanes + l) / width]);
    }
  }

  STICTION_OUTLINE void take(int count) {
    const Points points{next_point_, next_point_ + count};
    next_point_ += count;
    for_each(Curves{}, [&]<class Curve>() STICTION_LAMBDA {
      STICTION_ROLLED
      for (int b = 0; b < used_bundles(); ++b)
        Curve::Kind::take(schedule<Curve>(), points, Bundle<Curve>{*this, b},
                          b + 1 == used_bundles());
    });
  }

  // Once every path has stopped.
  STICTION_INLINE void skip(int count) { next_point_ += count; }

  STICTION_OUTLINE void leave() {
    const Launch& launch = block_.launch();
    const bool is_last = launch.end == launch.steps;
    if (!is_last) each_kept([](const Vector& own, double* carried) { store(own, carried); });
    for_each(Curves{}, [&]<class Curve>() STICTION_LAMBDA {
      STICTION_ROLLED
      for (int l = 0; l < block_.used_lanes(); ++l) {
        const CurveCells cells{block_.samples(column::header + Curve::first_cell, 0) + l,
                               launch.stride, launch.begin == 0, is_last};
        Curve::Kind::leave(schedule<Curve>(), Bundle<Curve>{*this, l / lanes}, l % lanes, cells);
      }
    });
  }

  // After the last span: the lanes with a cell that is not finite.
  [[nodiscard]] STICTION_INLINE Mask<Real> failed(int v) const {
    float flags[Owner::width] = {};
    STICTION_ROLLED
    for (int cell = 0; cell < Model::curve_cells; ++cell) {
      const double* own = block_.samples(column::header + cell, v);
      for (int l = 0; l < Owner::width; ++l) flags[l] = is_finite(own[l]) ? flags[l] : 1;
    }
    Real found;
    load(flags, found);
    return found != zero<Real>();
  }

 private:
#if defined(STICTION_VECTOR_BYTES)
  using Vector = Choice<Owner::lanes == 1, double, Doubles>;
#else
  using Vector = double;
#endif
  static constexpr int inputs = Model::curve_inputs;
  // A bundle's sums stay in registers, and its memory in the first-level cache.
  static constexpr int width = Lanes<Vector>::width;
  static constexpr int lanes = Owner::lanes < 4 * width ? Owner::lanes : 4 * width;
  static constexpr int vectors = lanes / width;
  static constexpr int bundles = Owner::lanes / lanes;

  // One curve's view of some lanes.
  template <class Curve>
  struct Bundle {
    using Vector = typename CurveStore::Vector;
    static constexpr int depth = CurveStore::depth;
    static constexpr int vectors = CurveStore::vectors;
    static constexpr int width = CurveStore::width;

    CurveStore& store;
    int index;

    [[nodiscard]] STICTION_INLINE const Vector* input(i64 point, int which) const {
      return store.inputs_[index][point * inputs + Curve::first_input + which];
    }
    [[nodiscard]] STICTION_INLINE Vector* kept(int row) const {
      return store.kept_[index][Curve::first_kept + row];
    }
    [[nodiscard]] STICTION_INLINE double kept(int row, int lane_index) const {
      return lane(kept(row)[lane_index / width], lane_index % width);
    }
    [[nodiscard]] STICTION_INLINE u32& count(int row, int lane_index) const {
      return store.counts_[index][Curve::first_count + row][lane_index];
    }
  };

  template <class Value, int Count>
  static STICTION_INLINE void clear(Value (&row)[Count]) {
    for (Value& value : row) value = Value{};
  }

  template <class Curve>
  STICTION_INLINE ScheduleOf<Curve>& schedule() {
    return schedules_;
  }

  [[nodiscard]] STICTION_INLINE int used_bundles() const {
    return (block_.used_lanes() + lanes - 1) / lanes;
  }

  template <class Function>
  STICTION_INLINE void each_kept(const Function& function) {
    constexpr int first = Model::carried - Model::knot_layers * Model::noises - Model::curve_kept;
    STICTION_ROLLED
    for (int row = 0; row < Model::curve_kept; ++row) {
      double* column = block_.carried(0) + static_cast<u64>(first + row) * block_.launch().stride;
      for (int l = 0; l < block_.used_lanes(); l += width)
        function(kept_[l / lanes][row][l % lanes / width], column + l);
    }
  }

  const Owner& block_;
  i64 next_point_;
  Schedules<Curves> schedules_;
  Vector inputs_[bundles][depth * inputs][vectors];
  Vector kept_[bundles][at_least_one<Model::curve_kept>][vectors];
  u32 counts_[bundles][at_least_one<Model::curve_counts>][lanes];
};

}  // namespace stiction::kernel
