// Turns a batch's samples into summaries, and resamples its particles, where they lie.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/statistics/contrast.hpp"
#include "kernels/statistics/resampling.hpp"
#include "kernels/statistics/tree.hpp"

namespace stiction::backend {

// Bins of keys that agree but for their last `shift` bits. Several may have the same key.
struct Bins {
  std::vector<kernel::Bin> bins;
  unsigned shift = 0;
};

// The distribution of one column of samples.
struct Tally {
  int column = 0;
  std::vector<kernel::u64> edges = {};  // keys; a value on an edge belongs to the bin above
  bool wants_bins = false;
};

struct Distribution {
  std::vector<std::uint64_t>
      counts;  // below the first edge, between each two, and from the last on
  Bins bins;
};

class Reducer {
 public:
  Reducer() = default;
  Reducer(const Reducer&) = delete;
  Reducer& operator=(const Reducer&) = delete;
  virtual ~Reducer() = default;

  // Fills their columns. None may read another's.
  virtual void contrast(double* samples, kernel::u64 stride, kernel::u32 lanes,
                        const std::vector<kernel::Contrast>& contrasts) = 0;

  // Merges each whole subtree into its first leaf, and gives the nodes at the leaves `roots`, by
  // point, then root, then statistic.
  virtual std::vector<kernel::Moments> reduce(const kernel::Samples& samples,
                                              const std::vector<kernel::Statistic>& statistics,
                                              const std::vector<kernel::u32>& roots) = 0;

  // Of the paths from `begin` to `end` of each point. They lie by point, then tally.
  virtual std::vector<Distribution> tally(const kernel::Samples& samples, kernel::u32 begin,
                                          kernel::u32 end, const std::vector<Tally>& tallies) = 0;

  virtual void resample(const kernel::Particles& particles, const kernel::ResampledSpan& span) = 0;
};

std::unique_ptr<Reducer> make_cpu_reducer();

// On the calling thread's current GPU, and in its own stream. Only in a build with CUDA.
std::unique_ptr<Reducer> make_thrust_reducer();

}  // namespace stiction::backend
