// The lanes that advance together: who they are, their constants, their noise and their samples.
//
// On a CPU a block is a few vectors, so that the latency of one hides behind the others. In a CUDA
// thread it is one lane.
#pragma once

#include "kernels/noise/sobol.hpp"
#include "kernels/step.hpp"

namespace stiction::kernel {

template <class Model, class Real>
class Block {
 public:
  using Float = typename Lanes<Real>::Float;
  static constexpr int width = Lanes<Real>::width;
  static constexpr int float_width = Lanes<Float>::width;
  static constexpr int parts = 1 + tangents<Real>;  // of one number
  // Of the noise: the Brownian motions, one for each state of a filter, then the further variates.
  static constexpr int components = Model::noises + Model::filter_states + variates_of<Model>;
  static constexpr int constants =
      Model::point_constants + Model::derived_constants + Model::step_constants;
  // A block lives on its thread's stack, which many trackers, constants or noises could overflow.
  static constexpr bool is_large =
      Model::carried + Model::curve_cells + parts * constants + 8 * components > 1024;
  // Small enough that state and noise stay in the first-level cache.
  static constexpr int vectors = width == 1                    ? 1
                                 : is_large                    ? 2
                                 : parts * Model::states <= 8  ? 8
                                 : parts * Model::states <= 24 ? 4
                                                               : 2;
  static constexpr int lanes = vectors * width;

  STICTION_INLINE Block(const Launch& launch, u32 first_lane)
      : launch_(launch), first_lane_(first_lane) {
    const u32 left = launch.lanes - first_lane;
    paths_ = left >= lanes ? lanes : static_cast<int>(left);
    used_ = (paths_ + width - 1) / width;
    identify(left);
    if constexpr (Model::derived_constants > 0) derive_constants();
    if constexpr (Model::shared_angles > 0) {
      for (int v = 0; v < used(); ++v) {
        for (SharedSine<Real>& angle : angles_[v]) angle.clear();
      }
    }
  }

  // Before the step from `row`: brings the constants that depend on its length up to date.
  STICTION_INLINE void set_step_constants([[maybe_unused]] const double* row) const {
    if constexpr (Model::step_constants > 0) {
      if (row[row::step] == step_of_constants_) return;
      step_of_constants_ = row[row::step];
      STICTION_ROLLED_ON_CPU
      for (int v = 0; v < used(); ++v) {
        Model::set_step_constants(at(v, row), no_values<Real>(), no_values<Real>(),
                                  constants_[v] + constants - Model::step_constants);
      }
    }
  }

  [[nodiscard]] STICTION_INLINE const Launch& launch() const { return launch_; }

  [[nodiscard]] STICTION_INLINE int paths() const { return paths_; }

  // The vectors that hold a path. The last block of a batch may leave some idle.
  [[nodiscard]] STICTION_INLINE int used() const { return vectors == 1 ? 1 : used_; }

  [[nodiscard]] STICTION_INLINE int used_lanes() const { return used() * width; }

  // Whether all lanes have the same constants.
  [[nodiscard]] STICTION_INLINE bool is_homogeneous() const {
    return Model::derived_constants == 0 && has_one_point_;
  }

  // Each lane has the noise of the one this many before it, as where sweep points of few paths
  // share theirs. It is at least a vector of floats.
  [[nodiscard]] STICTION_INLINE int noise_period() const { return lanes == 1 ? 1 : noise_period_; }

  STICTION_INLINE Instant<Real> at(int vector, const double* row) const {
    return {constants_[vector], row, no_values<Real>(),
            Model::shared_angles > 0 ? angles_[vector] : nullptr, event_noise(vector)};
  }

  [[nodiscard]] STICTION_INLINE EventNoise event_noise([[maybe_unused]] int vector) const {
    if constexpr (Model::events == 0) return {};
    return {path_low_ + vector * width, path_high_ + vector * width,
            launch_.keys + Model::keys - Model::events};
  }

  // Where there are tangents, the step and its root are the first two signals.
  static STICTION_INLINE Real step_size(const double* row) {
    return splat_with_tangents<Real>(row + (parts == 1 ? row::step : Model::first_signal));
  }
  static STICTION_INLINE Real root_step(const double* row) {
    return splat_with_tangents<Real>(row +
                                     (parts == 1 ? row::root_step : Model::first_signal + parts));
  }

  STICTION_INLINE void identity(int first, Bits<Float>& low, Bits<Float>& high) const {
    load(path_low_ + first, low);
    load(path_high_ + first, high);
  }

  [[nodiscard]] STICTION_INLINE const u64* sobol_table() const {
    return launch_.keys + Model::keys;
  }

  STICTION_INLINE void identify(int first, SobolPoints<Float>& points) const {
    points.identify(sobol_table(), path_low_ + first, path_high_ + first);
  }

  [[nodiscard]] STICTION_INLINE double* samples(i64 column, int vector) const {
    return launch_.samples + static_cast<u64>(column) * launch_.stride + first_lane_ +
           vector * width;
  }

  [[nodiscard]] STICTION_INLINE double* carried(int vector) const {
    return launch_.carried + first_lane_ + vector * width;
  }

  // The particles that begin this launch at a fresh start.
  [[nodiscard]] STICTION_INLINE Mask<Real> starts(int vector) const {
    if (!launch_.follows_resampling) return no_lane<Real>();
    Wide<Real> flags;
    load(samples(particle_column::restarts, vector), flags);
    return narrow<Real>(flags) != zero<Real>();
  }

  STICTION_INLINE void write_status(int vector, Mask<Real> failed, Mask<Real> stopped) const {
    store(widen(select(stopped, splat<Real>(1.0), infinity<Real>())),
          samples(column::stopped, vector));
    double* failure = samples(column::failure, vector);
    store(widen(infinity<Real>()), failure);
    if (!any(failed)) return;
    const Real flags = indicator<Real>(failed);
    STICTION_ROLLED_ON_CPU
    for (int l = 0; l < width; ++l) {
      const u32 index = first_lane_ + static_cast<u32>(vector * width + l);
      if (lane(flags, l) != zero<Scalar<Real>>()) {
        failure[l] = static_cast<double>(launch_.first_path + index % launch_.paths_per_point);
      }
    }
  }

 private:
  static constexpr int point_size = 1 + parts * Model::point_constants;

  // Lanes past the batch's end become further paths of its last point, which nobody reads.
  STICTION_INLINE void identify(u32 left) {
    const double* point = launch_.points + u64{first_lane_ / launch_.paths_per_point} * point_size;
    u32 path = first_lane_ % launch_.paths_per_point;
    has_one_point_ = launch_.paths_per_point - path >= (left < lanes ? left : lanes);
    if (has_one_point_) {
      const u64 first = path_identity(launch_.first_path + path, static_cast<u64>(point[0]));
      for (int l = 0; l < lanes; ++l) set_identity(l, first + static_cast<u32>(l));
      for (int v = 0; v < used(); ++v) {
        for (int i = 0; i < Model::point_constants; ++i) {
          constants_[v][i] = splat_with_tangents<Real>(point + 1 + parts * i);
        }
      }
    } else if constexpr (lanes > 1) {
      const double first_noise = point[0];
      bool shares_noise = true;
      for (u32 l = 0; l < lanes; ++l, ++path) {
        if (path == launch_.paths_per_point && l < left) {
          path = 0;
          point += point_size;
          shares_noise = shares_noise && point[0] == first_noise;
        }
        set_identity(static_cast<int>(l),
                     path_identity(launch_.first_path + path, static_cast<u64>(point[0])));
        for (int i = 0; i < Model::point_constants; ++i) {
          set_lane(constants_[l / width][i], l % width,
                   splat_with_tangents<Scalar<Real>>(point + 1 + parts * i));
        }
      }
      const u32 paths = launch_.paths_per_point;
      if (shares_noise) noise_period_ = static_cast<int>((float_width + paths - 1) / paths * paths);
    } else {
      __builtin_unreachable();
    }
  }

  STICTION_INLINE void set_identity(int lane_index, u64 identity) {
    path_low_[lane_index] = static_cast<u32>(identity);
    path_high_[lane_index] = static_cast<u32>(identity >> 32);
  }

  [[nodiscard]] STICTION_INLINE Bits<Float> ancestors(int first) const {
    const double* column = samples(particle_column::ancestor, 0) + first;
    alignas(Float) u32 words[float_width];
    for (int l = 0; l < float_width; ++l) words[l] = static_cast<u32>(column[l]);
    Bits<Float> low;
    load(words, low);
    return low;
  }

  // Constants that depend on random parameters follow the point's own.
  STICTION_INLINE void derive_constants() {
    float pieces[Model::draws][3][lanes];
    for (int d = 0; d < Model::draws; ++d) {
      const Stream<Float> stream(launch_.keys[1 + d]);
      for (int first = 0; first < used_lanes(); first += float_width) {
        Bits<Float> low;
        Bits<Float> high;
        identity(first, low, high);
        if constexpr (Model::is_resampled) low = ancestors(first);
        Float drawn[3];
        stream.draw(low, high, drawn);
        if (d < Model::SobolDraws::count) {
          SobolPoints<Float> points;
          identify(first, points);
          points.draw(sobol_table(), d, Model::SobolDraws::at(d) != 0, drawn);
        }
        for (int i = 0; i < 3; ++i) store(drawn[i], pieces[d][i] + first);
      }
    }
    for (int v = 0; v < used(); ++v) {
      Real draws[2 * Model::draws];
      for (int d = 0; d < Model::draws; ++d) {
        Real part[3];
        for (int i = 0; i < 3; ++i) load(pieces[d][i] + v * width, part[i]);
        draws[2 * d] = part[0];
        draws[2 * d + 1] = part[1] + part[2];
      }
      Model::derive(at(v, nullptr), no_values<Real>(), draws,
                    constants_[v] + Model::point_constants);
    }
  }

  const Launch& launch_;
  u32 first_lane_;
  int paths_;
  int used_;
  bool has_one_point_;
  int noise_period_ = lanes;
  alignas(Float) u32 path_low_[lanes];
  alignas(Float) u32 path_high_[lanes];
  // These change only to save work.
  mutable Real constants_[vectors][at_least_one<constants>];
  mutable double step_of_constants_ = STICTION_NAN;
  mutable SharedSine<Real> angles_[vectors][at_least_one<Model::shared_angles>];
};

}  // namespace stiction::kernel
