#include "host/runtime/work_store.hpp"

#include <algorithm>

namespace stiction::runtime {
namespace {

using backend::Batch;

// Gives each leaf's point in the job, its number in that point, its first lane and its lanes.
template <class Visit>
void for_each_leaf(const Batch& batch, const Visit& visit) {
  const std::size_t size = batch.job->leaf_paths();
  for (std::size_t point = 0; point < batch.points; ++point) {
    for (std::size_t path = 0; path < batch.paths; path += size) {
      visit(batch.first_point + point, (batch.first_path + path) / size, point * batch.paths + path,
            std::min<std::size_t>(size, batch.paths - path));
    }
  }
}

}  // namespace

WorkStore::WorkStore(std::span<const backend::Job> jobs, Work& work, OnPoint on_point)
    : jobs_(jobs), work_(work), on_point_(std::move(on_point)) {}

std::uint64_t WorkStore::job_of(const Batch& batch) const {
  return static_cast<std::uint64_t>(batch.job - jobs_.data());
}

void WorkStore::emit(Place place, stats::Accumulator point) const {
  const backend::Job& job = jobs_[place.first];
  on_point_(place.first, job.points[place.second], std::move(point).finish(job));
}

void WorkStore::update(Place place, const std::function<void(PointWork&)>& change) {
  std::unique_lock lock(mutex_);
  PointWork& point = work_[place];
  change(point);
  if (!on_point_ || point.done.paths() < jobs_[place.first].paths) return;
  stats::Accumulator complete = std::move(work_.extract(place).mapped().done);
  lock.unlock();
  emit(place, std::move(complete));
}

void WorkStore::add(const Batch& batch, const backend::BatchSummary& summary) {
  for (std::size_t i = 0; i < batch.points; ++i) {
    const Place place{job_of(batch), batch.first_point + i};
    if (batch.paths < batch.job->paths) {
      update(place, [&](PointWork& point) { point.done.add(batch, summary, i); });
      continue;
    }
    stats::Accumulator whole;
    whole.add(batch, summary, i);
    if (on_point_) {
      emit(place, std::move(whole));
    } else {
      update(place, [&](PointWork& point) { point.done = std::move(whole); });
    }
  }
}

void WorkStore::add(Work more) {
  for (auto& entry : more) {
    update(entry.first, [&](PointWork& point) { add_work(point, std::move(entry.second)); });
  }
}

void WorkStore::pause(const Batch& batch, const backend::BatchState& state) {
  Work paused;
  for_each_leaf(batch,
                [&](std::size_t point, std::uint64_t leaf, std::size_t lane, std::size_t lanes) {
                  PausedLeaf& kept = paused[{job_of(batch), point}].paused[leaf];
                  kept.step = state.step;
                  kept.values.reserve(batch.job->state_columns() * lanes);
                  for (std::size_t column = 0; column < batch.job->state_columns(); ++column) {
                    const double* values = state.values.data() + column * batch.stride() + lane;
                    kept.values.insert(kept.values.end(), values, values + lanes);
                  }
                });
  add(std::move(paused));
}

PausedLeaf WorkStore::take_leaf(Place place, std::uint64_t leaf) {
  const std::scoped_lock lock(mutex_);
  auto& paused = work_.at(place).paused;
  PausedLeaf taken = std::move(paused.at(leaf));
  paused.erase(leaf);
  return taken;
}

backend::BatchState WorkStore::resume(const Batch& batch) {
  const std::size_t columns = batch.job->state_columns();
  backend::BatchState state{0, std::vector<double>(columns * batch.stride())};
  for_each_leaf(batch,
                [&](std::size_t point, std::uint64_t leaf, std::size_t lane, std::size_t lanes) {
                  const PausedLeaf kept = take_leaf({job_of(batch), point}, leaf);
                  state.step = kept.step;
                  for (std::size_t column = 0; column < columns; ++column) {
                    std::copy_n(kept.values.data() + column * lanes, lanes,
                                state.values.data() + column * batch.stride() + lane);
                  }
                });
  return state;
}

Work WorkStore::take_paused(std::span<const LeafRange> ranges) {
  Work taken;
  for (const LeafRange& range : ranges) {
    const std::uint64_t per_point = jobs_[range.job].leaves();
    for (std::uint64_t leaf = range.begin; range.step > 0 && leaf < range.end; ++leaf) {
      const Place place{range.job, leaf / per_point};
      taken[place].paused[leaf % per_point] = take_leaf(place, leaf % per_point);
    }
  }
  return taken;
}

Work WorkStore::take_complete_points() {
  const std::scoped_lock lock(mutex_);
  Work taken;
  for (auto entry = work_.begin(); entry != work_.end();) {
    const auto point = entry++;
    if (point->second.done.paths() == jobs_[point->first.first].paths) {
      taken.insert(work_.extract(point));
    }
  }
  return taken;
}

}  // namespace stiction::runtime
