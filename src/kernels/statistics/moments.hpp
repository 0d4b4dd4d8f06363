// The leaves and the nodes of the fixed tree along which statistics merge. A GPU gives a leaf's
// accumulators a thread each (host/backend/gpu_leaves.hpp), and must add in the order that is here.
#pragma once

#include "kernels/lanes/lanes.hpp"
#include "kernels/launch.hpp"

namespace stiction::kernel {

inline constexpr int leaf_paths = 256;
inline constexpr int leaf_accumulators = 8;
inline constexpr int most_replicates = 256;

// The covariance of two columns of samples; of a column with itself, its variance.
struct Statistic {
  int column = 0;
  int partner = 0;
  bool skips_missing = false;  // otherwise an infinity spoils the mean, as it should
  bool counts_failed = false;
  bool needs_range = false;
  // If it has replicates, it is only the count and the mean of the paths i = replicate mod those.
  // The statistics of all replicates follow each other.
  int replicates = 0;
  int replicate = 0;

  // Whether a path with these samples has a part in it.
  [[nodiscard]] STICTION_INLINE bool counts(double failure, double own, double other) const {
    const bool missing = abs(own) == STICTION_INFINITY || abs(other) == STICTION_INFINITY;
    return (counts_failed || !(failure < STICTION_INFINITY)) && !(skips_missing && missing);
  }
};

// With count 0 this is the identity of merge, whatever the other members hold.
struct Moments {
  double count = 0;
  double mean = 0;
  double partner_mean = 0;
  double comoment = 0;  // the sum of products of deviations from the two means
  double least = 0;
  double greatest = 0;
};

// Chan, Golub and LeVeque's update.
STICTION_INLINE Moments merge(const Moments& left, const Moments& right) {
  if (left.count == 0) return right;
  if (right.count == 0) return left;
  const double count = left.count + right.count;
  const double weight = right.count / count;
  const double gap = right.mean - left.mean;
  const double partner_gap = right.partner_mean - left.partner_mean;
  return {count,
          left.mean + gap * weight,
          left.partner_mean + partner_gap * weight,
          (left.comoment + right.comoment) + (gap * partner_gap) * (left.count * weight),
          min(left.least, right.least),
          max(left.greatest, right.greatest)};
}

// Of a leaf's deviations from its first values that count, so that a large mean costs no digits.
struct Totals {
  double count;
  double own;
  double partner;
  double product;

  // The range is left at the origin.
  [[nodiscard]] STICTION_INLINE Moments about(double origin, double partner_origin) const {
    const double shift = own / count;
    return {count,  origin + shift, partner_origin + partner / count, product - shift * partner,
            origin, origin};
  }
};

class Leaf {
 public:
  // `samples` points at the leaf's first path in column 0.
  STICTION_INLINE Leaf(const double* samples, u64 stride, u64 first_path, int paths)
      : samples_(samples), stride_(stride), first_path_(first_path), paths_(paths) {}

  [[nodiscard]] STICTION_INLINE int paths() const { return paths_; }

  [[nodiscard]] STICTION_INLINE const double* values(int column) const {
    return samples_ + static_cast<u64>(column) * stride_;
  }

  [[nodiscard]] STICTION_INLINE bool counts(const Statistic& statistic, int i) const {
    return statistic.counts(values(column::failure)[i], values(statistic.column)[i],
                            values(statistic.partner)[i]);
  }

  [[nodiscard]] STICTION_INLINE bool has_failures() const {
    int failures = 0;
    for (int i = 0; i < paths_; ++i) failures += failed(i) ? 1 : 0;
    return failures > 0;
  }

  // On a CPU. `has_failures` only picks the faster way; true is always right.
  [[nodiscard]] STICTION_INLINE Moments summarise(const Statistic& statistic,
                                                  bool has_failures) const {
    if (has_failures || statistic.skips_missing) return sum<true, true>(statistic);
    return statistic.partner == statistic.column ? sum<false, false>(statistic)
                                                 : sum<false, true>(statistic);
  }

  // `Count` replicates at most, from the statistic's own on. A GPU gives each a thread.
  template <int Count>
  STICTION_INLINE void summarise_replicates(const Statistic& statistic, Moments* moments) const {
    const int stride = statistic.replicates;
    const int wanted = Count < stride ? Count : stride;
    const double* failures = values(column::failure);
    const double* own = values(statistic.column);
    const bool skips_missing = statistic.skips_missing;
    double count[Count];
    double origin[Count];
    double sum[Count];
    for (int k = 0; k < wanted; ++k) count[k] = origin[k] = sum[k] = 0;
    for (int first = statistic.replicate - static_cast<int>(first_path_ % static_cast<u64>(stride));
         first < paths_; first += stride) {
      const int end = wanted < paths_ - first ? wanted : paths_ - first;
      for (int k = first < 0 ? -first : 0; k < end; ++k) {
        const double given = own[first + k];
        const bool exists = abs(given) < STICTION_INFINITY;
        const bool is_sound = !(failures[first + k] < STICTION_INFINITY);
        const bool counts = is_sound && (exists || !skips_missing);
        // Of a column that is missing only the count is read, and a NaN has no fixed bits.
        const double value = exists ? given : 0;
        origin[k] = count[k] == 0 ? value : origin[k];
        count[k] += counts ? 1 : 0;
        sum[k] += counts ? value - origin[k] : 0;
      }
    }
    for (int k = 0; k < wanted; ++k)
      moments[k] = count[k] == 0 ? Moments{} : Moments{count[k], origin[k] + sum[k] / count[k]};
  }

 private:
  struct Sums {
    double own[leaf_accumulators] = {};
    double partner[leaf_accumulators] = {};
    double product[leaf_accumulators] = {};
  };

  [[nodiscard]] STICTION_INLINE bool failed(int i) const {
    return values(column::failure)[i] < STICTION_INFINITY;
  }

  static STICTION_INLINE double total(const double* a) {
    return ((a[0] + a[1]) + (a[2] + a[3])) + ((a[4] + a[5]) + (a[6] + a[7]));
  }

  template <bool Selective, bool Paired>
  [[nodiscard]] STICTION_INLINE Moments sum(const Statistic& statistic) const {
    int first = 0;
    while (Selective && first < paths_ && !counts(statistic, first)) ++first;
    if (first == paths_) return {};
    const double* own = values(statistic.column);
    const double* partner = values(statistic.partner);
    const double origin = own[first];
    const double partner_origin = partner[first];
    Sums sums;
    int skipped = 0;
    const auto add = [&](int i, int k) {
      if (Selective && !counts(statistic, i)) {
        ++skipped;
        return;
      }
      const double d = own[i] - origin;
      const double e = Paired ? partner[i] - partner_origin : d;
      sums.own[k] += d;
      if (Paired) sums.partner[k] += e;
      sums.product[k] += d * e;
    };
    const int whole = paths_ - paths_ % leaf_accumulators;
    for (int i = 0; i < whole; i += leaf_accumulators) {
      // Unrolled, g++ would vectorise across i and then add lane by lane, three times slower.
      STICTION_ROLLED
      for (int k = 0; k < leaf_accumulators; ++k) add(i + k, k);
    }
    for (int k = 0; k < leaf_accumulators; ++k) {
      if (whole + k < paths_) add(whole + k, k);
    }

    const Totals totals{static_cast<double>(paths_ - skipped), total(sums.own),
                        total(Paired ? sums.partner : sums.own), total(sums.product)};
    Moments moments = totals.about(origin, partner_origin);
    for (int i = first; statistic.needs_range && i < paths_; ++i) {
      if (Selective && !counts(statistic, i)) continue;
      moments.least = select(own[i] < moments.least, own[i], moments.least);
      moments.greatest = select(own[i] > moments.greatest, own[i], moments.greatest);
    }
    return moments;
  }

  const double* samples_;
  u64 stride_;
  u64 first_path_;
  int paths_;
};

}  // namespace stiction::kernel
