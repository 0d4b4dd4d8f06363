#include "host/runtime/batch_queue.hpp"

#include <algorithm>
#include <limits>

namespace stiction::runtime {
namespace {

using backend::Job;

constexpr std::uint64_t block = 64;  // fewer lanes than this leave a core's vectors idle
constexpr std::uint64_t memory_of_all_workers = std::uint64_t{2} << 30U;
// Far below a display's watchdog, since the speeds are only estimates.
constexpr double longest_launch_seconds = 0.1;

// Samples, carried values, keys for sorting, and a share of the tree's nodes and of the histograms.
std::uint64_t bytes_per_lane(const Job& job) {
  std::uint64_t edges = 0;
  std::uint64_t bins = 0;  // at worst each path has one of its own
  for (const backend::Tally& tally : job.tallies) {
    edges += tally.edges.size();
    bins += tally.wants_bins ? 1 : 0;
  }
  const std::uint64_t for_resampling = job.ensemble ? job.carried + 3 : 0;
  return sizeof(double) * (job.columns + job.carried + for_resampling + 2 + edges / job.paths) +
         sizeof(kernel::Bin) * bins +
         2 * sizeof(kernel::Moments) * job.statistics.size() / job.largest_leaf();
}

// No span is shorter than the schedule's unit, which for many levels is a long coarsest step. Below
// the lanes that fill the device, fewer would not make a launch shorter.
double lanes_of_short_launch(const Job& job, const backend::Speed& speed) {
  const double step_seconds =
      longest_launch_seconds / static_cast<double>(job.schedule.span_unit());
  return std::max(step_seconds, speed.latency.step(job)) / speed.throughput.step(job);
}

// A batch holds one job, so it takes several at once to fill a GPU with small jobs.
std::size_t streams_for(std::span<const Job> jobs, const backend::BatchSize& size,
                        std::size_t devices) {
  std::uint64_t small_jobs = 0;
  std::uint64_t their_lanes = 0;
  for (const Job& job : jobs) {
    const std::uint64_t lanes = job.points.size() * job.paths;
    if (lanes == 0 || lanes >= size.filling_lanes) continue;
    ++small_jobs;
    their_lanes += lanes;
  }
  if (small_jobs == 0) return 1;
  const std::uint64_t filling = (size.filling_lanes * small_jobs + their_lanes - 1) / their_lanes;
  const std::uint64_t wanted =
      std::min(filling, (small_jobs + devices - 1) / devices) + (small_jobs < jobs.size() ? 1 : 0);
  return std::clamp<std::uint64_t>(
      std::min(wanted, size.bytes / BatchQueue::smallest_batch_bytes(jobs)), 1, size.speed.streams);
}

}  // namespace

BatchQueue::BatchQueue(std::span<const Job> jobs, const backend::BatchSize& size,
                       std::size_t devices)
    : jobs_(jobs), size_(size), streams_(streams_for(jobs, size, devices)) {
  std::uint64_t pieces = 0;
  for (const Job& job : jobs) pieces += (job.points.size() * job.paths + block - 1) / block;
  workers_ = std::clamp<std::uint64_t>(
      std::min(pieces, memory_of_all_workers / smallest_batch_bytes(jobs)), 1, devices * streams_);
}

std::uint64_t BatchQueue::smallest_batch_bytes(std::span<const Job> jobs) {
  std::uint64_t bytes = 1;
  for (const Job& job : jobs) {
    if (job.paths == 0) continue;
    bytes = std::max(bytes, bytes_per_lane(job) *
                                std::max<std::uint64_t>(job.largest_leaf(), kernel::lane_padding));
  }
  return bytes;
}

void BatchQueue::add(std::span<const LeafRange> ranges) {
  ranges_.insert(ranges_.end(), ranges.begin(), ranges.end());
  std::uint64_t lanes = 0;
  for (const LeafRange& range : ranges_) lanes += range.lanes(jobs_);
  // Many batches for each worker, so that none waits long for the last. But a batch should fill its
  // device, as far as that leaves something for the other workers.
  const std::uint64_t filling =
      std::min<std::uint64_t>(size_.filling_lanes, lanes / workers_ + kernel::leaf_paths - 1);
  fair_lanes_ = workers_ == 1 ? std::numeric_limits<std::uint64_t>::max()
                              : std::max(lanes / (32 * workers_), filling);
}

std::uint64_t BatchQueue::fitting_lanes(const Job& job, const backend::BatchSize& size,
                                        std::size_t streams) {
  const bool is_long = job.schedule.steps() > job.schedule.page_steps();
  const std::uint64_t bytes =
      is_long || job.paths < job.leaf_paths() ? size.bytes_for_long_paths : size.bytes;
  const auto lanes =
      static_cast<double>(std::min<std::uint64_t>(bytes / bytes_per_lane(job), size.lanes));
  return std::max(
      static_cast<std::uint64_t>(std::min(lanes, lanes_of_short_launch(job, size.speed))) / streams,
      job.largest_leaf());
}

BatchQueue::Item BatchQueue::next() {
  LeafRange& range = ranges_.front();
  const Job& job = jobs_[range.job];
  const std::uint64_t leaf_size = job.leaf_paths();
  const std::uint64_t lanes =
      std::max(std::min(fitting_lanes(job, size_, streams_), fair_lanes_), job.largest_leaf());
  const std::uint64_t first_path = range.begin % job.leaves() * leaf_size;
  const std::uint64_t whole_points =
      first_path > 0 ? 0 : std::min(lanes / job.paths, range.leaves() / job.leaves());
  const std::uint64_t paths =
      whole_points > 0 ? job.paths
                       : std::min(std::min(lanes / leaf_size, range.leaves()) * leaf_size,
                                  job.paths - first_path);
  const Item item{{&job, range.begin / job.leaves(),
                   static_cast<kernel::u32>(std::max<std::uint64_t>(whole_points, 1)), first_path,
                   static_cast<kernel::u32>(paths)},
                  range.step > 0};
  range.begin += item.batch.points * ((paths + leaf_size - 1) / leaf_size);
  if (range.leaves() == 0) ranges_.pop_front();
  return item;
}

}  // namespace stiction::runtime
