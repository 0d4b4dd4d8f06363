#include "host/runtime/work.hpp"

#include <algorithm>

namespace stiction::runtime {
namespace {

using backend::Job;

// The pieces go round from job to job, so that many jobs of one leaf do not fall to one shard.
LeafRange share_of(std::span<const Job> jobs, std::uint64_t job, Shard shard) {
  const std::uint64_t leaves = jobs[job].points.size() * jobs[job].leaves();
  const auto cut = [&](std::uint64_t piece) {
    return leaves / shard.count * piece + leaves % shard.count * piece / shard.count;
  };
  const std::uint64_t piece = (shard.index + job) % shard.count;
  return {job, cut(piece), cut(piece + 1)};
}

}  // namespace

std::uint64_t LeafRange::lanes(std::span<const Job> jobs) const {
  const std::uint64_t per_point = jobs[job].leaves();
  const auto before = [&](std::uint64_t leaf) {
    return leaf / per_point * jobs[job].paths + leaf % per_point * jobs[job].leaf_paths();
  };
  return before(end) - before(begin);
}

double path_steps(std::span<const LeafRange> ranges, std::span<const Job> jobs) {
  double sum = 0;
  for (const LeafRange& range : ranges) {
    sum += static_cast<double>(range.lanes(jobs)) *
           static_cast<double>(jobs[range.job].schedule.steps() - range.step);
  }
  return sum;
}

std::vector<LeafRange> work_left(const Work& work, std::span<const Job> jobs, Shard shard) {
  std::vector<LeafRange> left;
  const auto add = [&](const LeafRange& range) {
    require_sound(range.begin <= range.end);
    if (range.leaves() == 0) return;
    if (!left.empty() && left.back().job == range.job && left.back().end == range.begin &&
        left.back().step == range.step) {
      left.back().end = range.end;
    } else {
      left.push_back(range);
    }
  };
  auto entry = work.begin();
  for (std::uint64_t job = 0; job < jobs.size(); ++job) {
    LeafRange rest = share_of(jobs, job, shard);
    for (; entry != work.end() && entry->first.first == job; ++entry) {
      const std::uint64_t first = entry->first.second * jobs[job].leaves();
      std::vector<LeafRange> begun;  // those that are done have the step 0
      for (const backend::Subtree& subtree : entry->second.done.subtrees()) {
        begun.push_back({job, first + subtree.first_leaf, first + subtree.end()});
      }
      for (const auto& [leaf, paused] : entry->second.paused) {
        begun.push_back({job, first + leaf, first + leaf + 1, paused.step});
      }
      std::sort(begun.begin(), begun.end(),
                [](const LeafRange& a, const LeafRange& b) { return a.begin < b.begin; });
      for (const LeafRange& range : begun) {
        add({job, rest.begin, range.begin});
        if (range.step > 0) add(range);
        rest.begin = range.end;
      }
    }
    add(rest);
  }
  std::stable_partition(left.begin(), left.end(),
                        [](const LeafRange& range) { return range.step > 0; });
  return left;
}

void add_work(PointWork& work, PointWork more) {
  work.done.add(std::move(more.done));
  work.paused.merge(more.paused);
  require_sound(more.paused.empty());
}

void add_work(Work& work, Work more) {
  for (auto& [place, point] : more) add_work(work[place], std::move(point));
}

void write_work(const Work& work, ByteWriter& writer) {
  writer.number(work.size());
  for (const auto& [place, point] : work) {
    writer.number(place.first);
    writer.number(place.second);
    point.done.write(writer);
    writer.number(point.paused.size());
    for (const auto& [leaf, paused] : point.paused) {
      writer.number(leaf);
      writer.number(static_cast<std::uint64_t>(paused.step));
      writer.list(paused.values);
    }
  }
}

Work read_work(ByteReader& reader) {
  Work work;
  for (std::uint64_t points = reader.number(); points > 0; --points) {
    const std::uint64_t job = reader.number();
    const auto [entry, is_new] = work.try_emplace({job, reader.number()});
    require_sound(is_new);
    entry->second.done = stats::Accumulator::read(reader);
    for (std::uint64_t leaves = reader.number(); leaves > 0; --leaves) {
      PausedLeaf& paused = entry->second.paused[reader.number()];
      paused.step = static_cast<std::int64_t>(reader.number());
      paused.values = reader.list<double>();
    }
  }
  return work;
}

}  // namespace stiction::runtime
