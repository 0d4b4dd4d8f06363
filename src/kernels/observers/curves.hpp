// Statistics that give each path a list of samples. They work in double precision, on the inputs of
// a few grid points at a time, for a few vectors of lanes together. Each has
//   kept, counted    how many numbers a lane carries between spans, and counts within one
//   Schedule         what all lanes share, made from the first grid point that is still to come
//   take(...)        the inputs of the next grid points
//   leave(...)       at the end of a span, where it may write a lane's cells
// Its settings begin with the first grid point that it takes.
#pragma once

#include "kernels/lanes/elementary.hpp"
#include "kernels/launch.hpp"

namespace stiction::kernel {

// The grid points from `first` to before `end`.
struct Points {
  i64 first;
  i64 end;
};

// One lane's cells among the samples.
struct CurveCells {
  double* first;
  u64 stride;
  bool is_first_span;
  bool is_last_span;

  STICTION_INLINE double& operator[](int cell) const {
    return first[static_cast<u64>(cell) * stride];
  }
};

// The mean product of the first input at an origin and the last input a lag later. The origins are
// jittered, so that they do not lock to a periodic force. It keeps the last `Origins`, a power of
// two. Settings: the stride in steps of the study's grid, the steps in one of those, and each lag.
template <int Lags, int Inputs, int Origins>
struct Correlation {
  static constexpr int kept = Lags + Origins;
  static constexpr int counted = 0;

  struct Schedule {
    STICTION_INLINE Schedule(const double* settings, i64 point)
        : lags(settings + 3),
          first(static_cast<i64>(settings[0])),
          stride(static_cast<i64>(settings[1])),
          factor(static_cast<i64>(settings[2])),
          stored(origins_before(point)) {
      STICTION_ROLLED
      for (int k = 0; k < Lags; ++k) products[k] = origins_before(point - lag(k));
    }

    [[nodiscard]] STICTION_INLINE i64 lag(int k) const { return static_cast<i64>(lags[k]); }

    [[nodiscard]] STICTION_INLINE i64 origin(i64 number) const {
      constexpr u32 golden = 0x9E3779B9U;
      const u32 fraction = static_cast<u32>(number) * golden;
      return first + factor * (number * stride + ((i64{fraction} * stride) >> 32));
    }

    [[nodiscard]] STICTION_INLINE i64 origins_before(i64 point) const {
      if (point <= first) return 0;
      const auto whole = static_cast<i64>(static_cast<double>(point - first) /
                                          static_cast<double>(stride * factor));
      return whole + (origin(whole) < point ? 1 : 0);
    }

    const double* lags;
    i64 first;
    i64 stride;
    i64 factor;
    i64 stored;
    i64 products[Lags];
  };

  // The schedule moves on only with the `is_last` of the lanes' bundles.
  template <class Bundle>
  static STICTION_INLINE void take(Schedule& schedule, Points points, const Bundle& bundle,
                                   bool is_last) {
    const auto ring = [&](i64 number) STICTION_LAMBDA {
      return bundle.kept(Lags + static_cast<int>(number & (Origins - 1)));
    };
    i64 number = schedule.stored;
    STICTION_ROLLED
    for (i64 at = schedule.origin(number); at < points.end; at = schedule.origin(++number))
      copy<Bundle::vectors>(bundle.input(at - points.first, 0), ring(number));
    if (is_last) schedule.stored = number;
    if (schedule.stride * schedule.factor == 1 && points.end - points.first == Bundle::depth &&
        points.first >= schedule.first + Origins) {
      add_at_every_point(schedule, bundle);
      for (int k = 0; is_last && k < Lags; ++k) schedule.products[k] += Bundle::depth;
      return;
    }
    STICTION_ROLLED
    for (int k = 0; k < Lags; ++k) {
      const i64 shift = schedule.lag(k) - points.first;
      const i64 count = points.end - points.first;
      number = schedule.products[k];
      i64 at = schedule.origin(number) + shift;
      if (at >= count) continue;
      typename Bundle::Vector sums[Bundle::vectors];
      copy<Bundle::vectors>(bundle.kept(k), sums);
      STICTION_ROLLED
      for (; at < count;
           at = schedule.stride == 1 ? at + schedule.factor : schedule.origin(number) + shift) {
        const auto* early = ring(number++);
        const auto* late = bundle.input(at, Inputs - 1);
        STICTION_UNROLLED
        for (int v = 0; v < Bundle::vectors; ++v) sums[v] = fma(early[v], late[v], sums[v]);
      }
      copy<Bundle::vectors>(sums, bundle.kept(k));
      if (is_last) schedule.products[k] = number;
    }
  }

  template <class Bundle>
  static STICTION_INLINE void leave(const Schedule& schedule, const Bundle& bundle, int lane_index,
                                    const CurveCells& cells) {
    STICTION_ROLLED
    for (int k = 0; cells.is_last_span && k < Lags; ++k)
      cells[k] = bundle.kept(k, lane_index) / static_cast<double>(schedule.products[k]);
  }

 private:
  // The same sums, with the later values in registers.
  template <class Bundle>
  static STICTION_INLINE void add_at_every_point(const Schedule& schedule, const Bundle& bundle) {
    constexpr int depth = Bundle::depth;
    constexpr i64 vectors = Bundle::vectors;
    STICTION_ROLLED
    for (int v = 0; v < Bundle::vectors; ++v) {
      const auto* ring = bundle.kept(Lags) + v;
      typename Bundle::Vector late[depth];
      STICTION_UNROLLED
      for (int i = 0; i < depth; ++i) late[i] = bundle.input(i, Inputs - 1)[v];
      STICTION_ROLLED
      for (int k = 0; k < Lags; ++k) {
        const i64 first = schedule.products[k] & (Origins - 1);
        auto sum = bundle.kept(k)[v];
        if (first + depth <= Origins) {
          const auto* early = ring + first * vectors;
          STICTION_UNROLLED
          for (int i = 0; i < depth; ++i) sum = fma(early[i * vectors], late[i], sum);
        } else {
          STICTION_UNROLLED
          for (int i = 0; i < depth; ++i)
            sum = fma(ring[((first + i) & (Origins - 1)) * vectors], late[i], sum);
        }
        bundle.kept(k)[v] = sum;
      }
    }
  }
};

// The periodogram under one Hann window, of the input less the path's own mean. Horner's rule sums
// the Fourier series, and the first input is taken off the others, so that a large mean costs no
// digits.
// Settings: the steps under the window; then for each frequency the cosine and sine of a step's
// phase, the window's own sum (real and imaginary), and the factor on the squared sum.
template <int Frequencies>
struct PowerSpectrum {
  static constexpr int kept = 2 + 2 * Frequencies;
  static constexpr int counted = 0;

  struct Schedule {
    STICTION_INLINE Schedule(const double* settings, i64 /*point*/)
        : first(static_cast<i64>(settings[0])), steps(settings[1]), frequencies(settings + 2) {}

    i64 first;
    double steps;
    const double* frequencies;
  };

  template <class Bundle>
  static STICTION_INLINE void take(const Schedule& schedule, Points points, const Bundle& bundle,
                                   bool /*is_last*/) {
    using Vector = typename Bundle::Vector;
    constexpr int vectors = Bundle::vectors;
    Vector weighted[Bundle::depth][vectors];
    int count = 0;
    STICTION_ROLLED
    for (i64 point = points.first < schedule.first ? schedule.first : points.first;
         point < points.end; ++point, ++count) {
      const Vector* input = bundle.input(point - points.first, 0);
      if (point == schedule.first) copy<vectors>(input, bundle.kept(origin));
      const double root =
          sin(3.141592653589793 * (static_cast<double>(point - schedule.first) / schedule.steps));
      for (int v = 0; v < vectors; ++v) {
        const Vector own = input[v] - bundle.kept(origin)[v];
        bundle.kept(total)[v] = bundle.kept(total)[v] + own;
        weighted[count][v] = splat<Vector>(root * root) * own;
      }
    }
    STICTION_ROLLED
    for (int k = 0; k < Frequencies && count > 0; ++k) {
      const auto cosine = splat<Vector>(schedule.frequencies[5 * k]);
      const auto sine = splat<Vector>(schedule.frequencies[5 * k + 1]);
      Vector real[vectors];
      Vector imaginary[vectors];
      copy<vectors>(bundle.kept(2 + 2 * k), real);
      copy<vectors>(bundle.kept(3 + 2 * k), imaginary);
      STICTION_ROLLED
      for (int i = 0; i < count; ++i) {
        STICTION_UNROLLED
        for (int v = 0; v < vectors; ++v) {
          const Vector turned = fma(cosine, real[v], fma(-sine, imaginary[v], weighted[i][v]));
          imaginary[v] = fma(sine, real[v], cosine * imaginary[v]);
          real[v] = turned;
        }
      }
      copy<vectors>(real, bundle.kept(2 + 2 * k));
      copy<vectors>(imaginary, bundle.kept(3 + 2 * k));
    }
  }

  template <class Bundle>
  static STICTION_INLINE void leave(const Schedule& schedule, const Bundle& bundle, int lane_index,
                                    const CurveCells& cells) {
    const double mean = bundle.kept(total, lane_index) / (schedule.steps + 1);
    STICTION_ROLLED
    for (int k = 0; cells.is_last_span && k < Frequencies; ++k) {
      const double* own = schedule.frequencies + 5 * k;
      const double real = fma(-mean, own[2], bundle.kept(2 + 2 * k, lane_index));
      const double imaginary = fma(-mean, own[3], bundle.kept(3 + 2 * k, lane_index));
      cells[k] = own[4] * fma(real, real, imaginary * imaginary);
    }
  }

 private:
  static constexpr int origin = 0;
  static constexpr int total = 1;
};

// The time spent in each bin. Its input is the bin's number, or `Bins` outside the range, Bins + 1
// for a NaN, and -1 once the path has stopped. A last cell has the share of the time before that.
// Settings: the grid points that it takes, and the size of a bin.
template <int Bins>
struct Density {
  static constexpr int kept = 0;
  static constexpr int counted = Bins + 3;

  struct Schedule {
    STICTION_INLINE Schedule(const double* settings, i64 /*point*/)
        : first(static_cast<i64>(settings[0])), points(settings[1]), size(settings[2]) {}

    i64 first;
    double points;
    double size;
  };

  template <class Bundle>
  static STICTION_INLINE void take(const Schedule& schedule, Points points, const Bundle& bundle,
                                   bool /*is_last*/) {
    STICTION_ROLLED
    for (i64 point = points.first < schedule.first ? schedule.first : points.first;
         point < points.end; ++point) {
      const auto* input = bundle.input(point - points.first, 0);
      STICTION_ROLLED_ON_CPU
      for (int v = 0; v < Bundle::vectors; ++v) {
        STICTION_UNROLLED
        for (int l = 0; l < Bundle::width; ++l)
          ++bundle.count(1 + static_cast<int>(lane(input[v], l)), v * Bundle::width + l);
      }
    }
  }

  // Whole numbers add up exactly, however the spans fall.
  template <class Bundle>
  static STICTION_INLINE void leave(const Schedule& schedule, const Bundle& bundle, int lane_index,
                                    const CurveCells& cells) {
    const auto add = [&](int cell, double count, double divisor) STICTION_LAMBDA {
      const double sum = (cells.is_first_span ? 0 : cells[cell]) + count;
      cells[cell] = cells.is_last_span ? sum / divisor : sum;
    };
    double running = bundle.count(1 + Bins, lane_index);
    STICTION_ROLLED
    for (int k = 0; k < Bins; ++k) {
      running += bundle.count(1 + k, lane_index);
      add(k, bundle.count(1 + k, lane_index), schedule.points * schedule.size);
    }
    add(Bins, bundle.count(2 + Bins, lane_index) == 0 ? running : STICTION_INFINITY,
        schedule.points);
  }
};

}  // namespace stiction::kernel
