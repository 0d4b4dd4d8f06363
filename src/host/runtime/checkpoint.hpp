// Work that outlives its process: a checkpoint file, or the state inside a shard.
//
// Format 1 is the line "stiction checkpoint 1", a Snapshot as ByteWriter writes it, and the hash of
// those two.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/runtime/work.hpp"
#include "host/support/diagnostics.hpp"
#include "host/support/file_lock.hpp"

namespace stiction::runtime {

// What the work on a job depends on, besides the study.
struct JobStamp {
  std::uint64_t paths = 0;
  std::string layout;  // a hash of its noise, grids and statistics
  std::string kernel;  // a hash of its code, on which only paused leaves depend
};

// One call of Engine::run.
struct Stage {
  std::vector<JobStamp> stamps = {};
  Work work = {};
};

struct Snapshot {
  std::string identity = {};  // of the study
  std::vector<Stage> stages = {};
};

std::string snapshot_bytes(const Snapshot& snapshot);

// Throws InputError, in which `name` stands for the file.
Snapshot parse_snapshot(std::string_view bytes, const std::string& name);

class Checkpoint {
 public:
  // With no `file` it is only kept in memory. The file's `lock` must outlive it.
  Checkpoint(Snapshot snapshot, std::string name, std::filesystem::path file,
             Diagnostics diagnostics, FileLock* lock = nullptr);

  // The work already done on the jobs of the next stage, to be added to. Throws InputError if it
  // does not fit them.
  Work& next_stage(std::span<const backend::Job> jobs, Shard shard);

  // A stored stage is used wherever it fits, and one that is missing is run. Without this call the
  // first stage must fit. It is for a command whose first stage another version may choose
  // otherwise.
  void allow_other_stages() { allows_other_stages_ = true; }

  [[nodiscard]] bool has_file() const { return !file_.empty(); }
  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }

  // The share of the work of all stages so far that was found done.
  [[nodiscard]] double resumed() const { return needed_ > 0 ? 1 - left_ / needed_ : 0; }

  // Throws MachineError, or InputError if another run has taken the file. Either leaves the last
  // checkpoint whole.
  void save() const;

  // Only warns, since the result is worth more than its checkpoint.
  void save_finished() const;

  // Throws Stopped.
  [[noreturn]] void stop(double fraction_done) const;

 private:
  Snapshot snapshot_;
  std::string name_;
  std::filesystem::path file_;
  Diagnostics diagnostics_;
  FileLock* lock_;
  bool allows_other_stages_ = false;
  std::size_t stages_begun_ = 0;
  double needed_ = 0;
  double left_ = 0;
};

}  // namespace stiction::runtime
