#include "host/backend/replicas.hpp"

#include <algorithm>
#include <array>

namespace stiction::backend {

using kernel::replica_particles;

Replicas::Replicas(const Batch& batch, const kernel::Launch& launch, Device& device)
    : job_(*batch.job),
      ensemble_(job_.ensemble.value()),  // NOLINT(bugprone-unchecked-optional-access)
      device_(device),
      particles_{launch.carried,
                 launch.samples,
                 launch.stride,
                 static_cast<kernel::u32>(job_.carried),
                 batch.paths / replica_particles,
                 batch.first_path / replica_particles} {}

double* Replicas::column(int index) const {
  return particles_.samples + static_cast<std::size_t>(index) * particles_.stride;
}

void Replicas::start() const {
  namespace own = kernel::particle_column;
  std::vector<double> values((own::count - own::weight) * particles_.stride);
  const auto at = [&](int index, std::size_t lane) -> double& {
    return values[static_cast<std::size_t>(index - own::weight) * particles_.stride + lane];
  };
  for (std::size_t lane = 0; lane < particles_.lanes(); ++lane) {
    at(own::weight, lane) = 1.0 / replica_particles;
    at(own::ancestor, lane) =
        static_cast<kernel::u32>(particles_.first_replica * replica_particles + lane);
    at(own::restarts, lane) = 1;
    if (lane % replica_particles == kernel::replica_cell::span_length) at(own::cells, lane) = 1;
  }
  device_.upload(column(own::weight), values.data(), values.size() * sizeof(double));
}

kernel::ResampledSpan Replicas::span_at(std::int64_t step) const {
  constexpr std::int64_t fewest_spans = 32;
  const std::int64_t steps = job_.schedule.steps();
  kernel::ResampledSpan span{};
  if (ensemble_.span > 0) {
    span.begin = step - step % ensemble_.span;
    span.end = span.begin + ensemble_.span;
  } else {
    std::array<double, kernel::replica_cell::count> cells{};
    device_.download(cells.data(), column(kernel::particle_column::cells), sizeof cells);
    span.begin = static_cast<std::int64_t>(cells[kernel::replica_cell::span_begin]);
    span.end = span.begin + static_cast<std::int64_t>(cells[kernel::replica_cell::span_length]);
    span.longest = std::max<std::int64_t>(steps / fewest_spans, 1);
  }
  span.end = std::min<std::int64_t>(span.end, steps);
  span.half = -1;
  for (const std::int64_t cut : ensemble_.halves) {
    if (cut > step) {
      span.end = std::min<std::int64_t>(span.end, cut);
    } else {
      span.begin = std::max<std::int64_t>(span.begin, cut);
      ++span.half;
    }
  }
  span.begin_time = job_.schedule.grids[0].time(span.begin);
  span.least_floor = ensemble_.least_floor;
  span.restarts = ensemble_.restarts;
  span.key = kernel::split_mix(ensemble_.key, static_cast<kernel::u64>(span.begin));
  return span;
}

std::vector<kernel::u64> Replicas::keys(const kernel::ResampledSpan& span) const {
  std::vector<kernel::u64> keys = job_.keys;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || i > ensemble_.draws)
      keys[i] = kernel::split_mix(keys[i], static_cast<kernel::u64>(span.begin));
  }
  return keys;
}

void Replicas::resample(const kernel::ResampledSpan& span) const {
  device_.reducer().resample(particles_, span);
}

BatchSummary Replicas::summarise() const {
  std::vector<double> values(particles_.lanes());
  device_.download(values.data(), column(kernel::particle_column::cells),
                   values.size() * sizeof(double));
  BatchSummary summary;
  for (std::size_t replica = 0; replica < particles_.replicas; ++replica) {
    summary.subtrees.push_back({particles_.first_replica + replica, 1, true});
    const double* cells = values.data() + replica * replica_particles;
    for (const kernel::Statistic& statistic : job_.statistics) {
      const double own = cells[statistic.column];
      summary.moments.push_back({1, own, cells[statistic.partner], 0, own, own});
    }
  }
  return summary;
}

}  // namespace stiction::backend
