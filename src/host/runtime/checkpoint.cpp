#include "host/runtime/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/jit/host_compiler.hpp"
#include "host/support/files.hpp"
#include "host/support/hash.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::runtime {
namespace {

using backend::Job;

constexpr std::string_view magic = "stiction checkpoint ";
constexpr std::string_view format = "1";

[[noreturn]] void refuse_damaged(const std::string& name) {
  throw InputError(
      {.file = name},
      "the file is damaged or cut short, and is left as it is. Restore it from a copy, or "
      "remove it and run again.");
}

JobStamp stamp_of(const Job& job) {
  ByteWriter layout;
  layout.number(job.keys.front());
  layout.list(job.points);
  for (const model::Grid& grid : job.schedule.grids) {
    layout.number(static_cast<std::uint64_t>(grid.steps()));
  }
  for (const kernel::Statistic& statistic : job.statistics) {
    layout.number(static_cast<std::uint64_t>(statistic.column));
    layout.number(static_cast<std::uint64_t>(statistic.partner));
  }
  for (const backend::Tally& tally : job.tallies) layout.list(tally.edges);
  for (const backend::Companion& companion : job.companions) {
    layout.list(companion.point_table);
    layout.list(companion.schedule.parameters);
  }
  if (job.ensemble) layout.number(static_cast<std::uint64_t>(job.ensemble->span));
  return {job.paths, content_hash(layout.bytes),
          content_hash(jit::kernel_headers_hash() + job.source)};
}

// Drops what more paths or another kernel have made useless, and checks the rest.
void adapt(PointWork& point, const Job& job, const JobStamp& then, const JobStamp& now) {
  require_sound(point.done.fits(job, then.paths));
  if (then.paths < now.paths) {
    point.done.drop_short_leaf(job);
    point.paused.erase(then.paths / job.leaf_paths());
  }
  if (then.kernel != now.kernel) point.paused.clear();
  for (const auto& [leaf, paused] : point.paused) {
    require_sound(leaf < job.leaves() && paused.step > 0 && paused.step < job.schedule.steps() &&
                  (job.ensemble || paused.step % job.schedule.span_unit() == 0));
    const auto lanes =
        std::min<std::uint64_t>(job.leaf_paths(), job.paths - leaf * job.leaf_paths());
    require_sound(paused.values.size() == lanes * job.state_columns());
  }
}

void require_same_jobs(const std::vector<JobStamp>& then, const std::vector<JobStamp>& now,
                       const std::string& name) {
  if (!std::equal(then.begin(), then.end(), now.begin(), now.end(),
                  [](const JobStamp& a, const JobStamp& b) { return a.layout == b.layout; })) {
    throw InputError(
        {.file = name},
        "this was written by a version of stiction that kept other statistics for the study. "
        "Go on with that version, or remove the file and run again.");
  }
  for (std::size_t job = 0; job < now.size(); ++job) {
    if (then[job].paths <= now[job].paths) continue;
    throw InputError(
        {.file = name},
        fmt::format("this checkpoint is of {} paths, and cannot give a result for only {}. "
                    "Raise \"paths\", or give another file.",
                    then[job].paths, now[job].paths));
  }
}

// Puts at `place` a later stage that did these jobs, or else a new one.
void bring_forward(std::vector<Stage>& stages, std::size_t place,
                   const std::vector<JobStamp>& stamps) {
  const auto is_part_of = [](const JobStamp& then, const JobStamp& now) {
    return then.layout == now.layout && then.paths <= now.paths;
  };
  const auto first = stages.begin() + static_cast<std::ptrdiff_t>(place);
  const auto found = std::find_if(first, stages.end(), [&](const Stage& stage) {
    return std::ranges::equal(stage.stamps, stamps, is_part_of);
  });
  if (found == stages.end()) {
    stages.insert(first, {stamps});
  } else {
    std::rotate(first, found, found + 1);
  }
}

}  // namespace

std::string snapshot_bytes(const Snapshot& snapshot) {
  ByteWriter writer{fmt::format("{}{}\n", magic, format)};
  writer.text(snapshot.identity);
  writer.number(snapshot.stages.size());
  for (const Stage& stage : snapshot.stages) {
    writer.number(stage.stamps.size());
    for (const JobStamp& stamp : stage.stamps) {
      writer.number(stamp.paths);
      writer.text(stamp.layout);
      writer.text(stamp.kernel);
    }
    write_work(stage.work, writer);
  }
  writer.bytes += content_hash(writer.bytes);
  return std::move(writer.bytes);
}

Snapshot parse_snapshot(std::string_view bytes, const std::string& name) try {
  if (!bytes.starts_with(magic.substr(0, bytes.size()))) {
    throw InputError({.file = name},
                     "this is not a checkpoint, and is left as it is. Give another name.");
  }
  const std::size_t line_end = bytes.find('\n');
  require_sound(line_end != std::string_view::npos && bytes.size() > line_end + hash_length);
  const std::string_view found = bytes.substr(magic.size(), line_end - magic.size());
  if (found != format) {
    throw InputError(
        {.file = name},
        fmt::format("this checkpoint has format {}, but this version reads format {}. Use a newer "
                    "stiction.",
                    printable(found, 8), format));
  }
  const std::string_view checked = bytes.substr(0, bytes.size() - hash_length);
  require_sound(bytes.ends_with(content_hash(checked)));

  ByteReader reader(checked.substr(line_end + 1));
  Snapshot snapshot{reader.text()};
  for (std::uint64_t stages = reader.number(); stages > 0; --stages) {
    Stage& stage = snapshot.stages.emplace_back();
    for (std::uint64_t jobs = reader.number(); jobs > 0; --jobs) {
      stage.stamps.push_back({reader.number(), reader.text(), reader.text()});
    }
    stage.work = read_work(reader);
  }
  require_sound(reader.at_end());
  return snapshot;
} catch (const Malformed&) {
  refuse_damaged(name);
}

Checkpoint::Checkpoint(Snapshot snapshot, std::string name, std::filesystem::path file,
                       Diagnostics diagnostics, FileLock* lock)
    : snapshot_(std::move(snapshot)),
      name_(std::move(name)),
      file_(std::move(file)),
      diagnostics_(std::move(diagnostics)),
      lock_(lock) {}

Work& Checkpoint::next_stage(std::span<const Job> jobs, Shard shard) try {
  std::vector<JobStamp> stamps;
  for (const Job& job : jobs) stamps.push_back(stamp_of(job));
  // A later stage follows from the earlier ones, which more paths may have changed.
  if (allows_other_stages_ || stages_begun_ > 0)
    bring_forward(snapshot_.stages, stages_begun_, stamps);
  if (stages_begun_ == snapshot_.stages.size()) snapshot_.stages.push_back({stamps});
  Stage& stage = snapshot_.stages[stages_begun_++];
  require_same_jobs(stage.stamps, stamps, name_);
  for (auto& [place, point] : stage.work) {
    const std::uint64_t job = place.first;
    require_sound(job < jobs.size() && place.second < jobs[job].points.size());
    adapt(point, jobs[job], stage.stamps[job], stamps[job]);
  }
  stage.stamps = std::move(stamps);
  needed_ += path_steps(work_left({}, jobs, shard), jobs);
  left_ += path_steps(work_left(stage.work, jobs, shard), jobs);
  return stage.work;
} catch (const Malformed&) {
  refuse_damaged(name_);
}

void Checkpoint::save() const {
  if (!has_file()) return;
  write_file(file_, [this](AtomicFile& file) {
    file.write(snapshot_bytes(snapshot_));
    if (lock_ != nullptr) lock_->confirm();
  });
}

void Checkpoint::save_finished() const {
  try {
    save();
  } catch (const Error& error) {
    diagnostics_.warn("checkpoint-unsaved", error.what());
  }
}

void Checkpoint::stop(double fraction_done) const {
  throw Stopped(fmt::format(
      "stopped with {}% {}done. The same command resumes from {}.", std::floor(100 * fraction_done),
      stages_begun_ > 1 ? fmt::format("of stage {} ", stages_begun_) : "", name_));
}

}  // namespace stiction::runtime
