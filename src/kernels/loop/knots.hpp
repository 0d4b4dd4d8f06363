// The Brownian bridge construction, forwards and in constant memory. Sobol points give each noise
// its increments between up to 64 knots, by bisection, depth first. Between knots each step is
// split off what is left, with its ordinary Gaussian.
#pragma once

#include "kernels/loop/tile.hpp"
#include "kernels/noise/sobol.hpp"

namespace stiction::kernel {

struct NoKnots {
  template <class Owner>
  STICTION_INLINE explicit NoKnots(const Owner& /*block*/) {}
};

template <class Model, class Real>
class Knots {
 public:
  using Owner = Block<Model, Real>;

  STICTION_INLINE explicit Knots(const Owner& block)
      : block_(block), table_(block.sobol_table()), scrambler_(table_[sobol_table::key]) {
    STICTION_ROLLED_ON_CPU
    for (int v = 0; v < vectors; ++v) {
      block.identify(v * width, points_[v]);
      scrambles_alike_ = scrambles_alike_ && points_[v].scrambles_as(points_[0]);
    }
    const bool resumes = block.launch().begin > 0;
    for_each_kept([&](float& own, const double* carried) STICTION_LAMBDA {
      own = resumes && carried != nullptr ? static_cast<float>(*carried) : 0.0F;
    });
  }

  STICTION_INLINE void save() {
    for_each_kept([](float own, double* carried) STICTION_LAMBDA {
      if (carried != nullptr) *carried = own;
    });
  }

  // Turns the tile's independent Gaussians into those of the span's steps from `n` on.
  STICTION_INLINE void construct(int n, int count, Tile<Model, Real>& tile) {
    STICTION_ROLLED
    for (int i = 0; i < count; ++i) {
      const double* row = block_.launch().tables[0] + i64{n + i} * Model::row_size;
      const double* cells = row + Model::row_size - knot_cell::count;
      if (cells[knot_cell::knot] >= 0) reach(static_cast<int>(cells[knot_cell::knot]));
      const Float share = splat<Float>(cells[knot_cell::share]);
      const Float spread = splat<Float>(cells[knot_cell::spread]);
      const Float root_step = splat<Float>(row[row::root_step]);
      each_vector([&](int j, int first) STICTION_LAMBDA {
        const Float left = at(kept_[0][j] + first);
        const Float variate = fma(share, left, spread * at(tile.variates[i][j] + first));
        store(variate, tile.variates[i][j] + first);
        store(fma(-root_step, variate, left), kept_[0][j] + first);
      });
    }
  }

 private:
  using Float = typename Owner::Float;
  static constexpr int width = Owner::float_width;
  static constexpr int vectors = Owner::lanes / width;
  static constexpr int noises = Model::noises;
  static constexpr int layers = Model::knot_layers;

  static STICTION_INLINE Float at(const float* values) {
    Float own;
    load(values, own);
    return own;
  }

  template <class Function>
  STICTION_INLINE void each_vector(const Function& function) const {
    for (int j = 0; j < noises; ++j) {
      STICTION_ROLLED_ON_CPU
      for (int first = 0; first < block_.used_lanes(); first += width) function(j, first);
    }
  }

  // They are the last of the carried columns. An idle lane has none.
  template <class Function>
  STICTION_INLINE void for_each_kept(const Function& function) {
    STICTION_ROLLED
    for (int k = 0; k < layers * noises; ++k) {
      double* column = block_.carried(0) + static_cast<u64>(Model::carried - layers * noises + k) *
                                               block_.launch().stride;
      for (int l = 0; l < Owner::lanes; ++l)
        function(kept_[k / noises][k % noises][l], l < block_.used_lanes() ? column + l : nullptr);
    }
  }

  // Takes the right part that begins at this knot, and bisects it down to one interval.
  STICTION_INLINE void reach(int knot) {
    const auto depth = static_cast<int>(table_[sobol_table::depth]);
    int height = 0;
    while (height < depth && ((knot >> height) & 1) == 0) ++height;
    if (knot > 0) {
      each_vector([&](int j, int first) STICTION_LAMBDA {
        store(at(kept_[1 + height][j] + first), kept_[0][j] + first);
      });
    }
    STICTION_ROLLED
    for (height += knot == 0 ? 1 : 0; height > 0; --height) {
      const int node = ((1 << depth) + knot) >> height;
      const u64 weights = table_[sobol_table::nodes + node];
      const Float share = splat<Float>(bit_cast<float>(static_cast<u32>(weights)));
      const Float spread = splat<Float>(bit_cast<float>(static_cast<u32>(weights >> 32)));
      for (int j = 0; j < noises; ++j) {
        Float gaussians[vectors];
        draw(Model::SobolDraws::count + node * noises + j, gaussians);
        for (int v = 0; v < vectors; ++v) {
          const Float whole = at(kept_[0][j] + v * width);
          const Float left = fma(share, whole, spread * gaussians[v]);
          store(left, kept_[0][j] + v * width);
          if (node > 0) store(whole - left, kept_[height][j] + v * width);
        }
      }
    }
  }

  // Stage by stage, so that the vectors hide each other's latency.
  STICTION_INLINE void draw(int row, Float* gaussians) const {
    Bits<Float> keys[4];
    Bits<Float> words[vectors];
    STICTION_ROLLED_ON_CPU
    for (int v = 0; v < vectors; ++v) {
      if (v == 0 || !scrambles_alike_) points_[v].scrambling(table_, scrambler_, row, keys);
      words[v] = points_[v].coordinate(table_, row, keys);
    }
    for (int v = 0; v < vectors; ++v) gaussians[v] = gaussian_quantile<Float>(words[v]);
  }

  const Owner& block_;
  const u64* table_;
  Stream<Float> scrambler_;
  SobolPoints<Float> points_[vectors];
  bool scrambles_alike_ = true;
  // What is left up to the next knot, and then the right parts that wait, by their heights.
  alignas(Float) float kept_[layers][noises][Owner::lanes];
};

}  // namespace stiction::kernel
