// Reads a checkpoint, fits it to the study of the stored one, and reports its sums. The input's
// checksum is put right first, or hardly any would get further.
#include "host/runtime/checkpoint.hpp"

#include <utility>

#include "fuzz/targets.hpp"
#include "host/api/internals.hpp"
#include "host/commands/run/analysis.hpp"
#include "host/commands/shared/identity.hpp"
#include "host/support/hash.hpp"
#include "support/program.hpp"

namespace stiction::fuzz {
namespace {

struct StoredRun {
  Study given = Study::from_file(test::source_folder() / "tests/runtime/format-1/result.json");
  study::Study study = checked_study(given, Command::Run);
  std::vector<backend::Job> jobs = planned_jobs(given, Command::Run);
  nlohmann::json identity = identity_of(study, commands::definition_of(Command::Run), std::nullopt);
};

std::string with_checksum(std::string_view bytes) {
  if (bytes.size() >= hash_length) bytes.remove_suffix(hash_length);
  return std::string(bytes) + content_hash(bytes);
}

void report(const StoredRun& run, runtime::Work& work) {
  for (auto& [place, point] : work) {
    const backend::Job& job = run.jobs[place.first];
    commands::RunEntry entry;
    commands::analyse_observables({run.study, run.study.variants[place.first],
                                   job.points[place.second], std::move(point.done).finish(job)},
                                  entry);
  }
}

}  // namespace

bool checkpoint(std::string_view bytes) try {
  static const StoredRun run;
  runtime::Snapshot snapshot = runtime::parse_snapshot(with_checksum(bytes), "checkpoint");
  const std::string written = runtime::snapshot_bytes(snapshot);
  require(runtime::snapshot_bytes(runtime::parse_snapshot(written, "checkpoint")) == written,
          "what is written is read back");

  // Comparing reads the study in it, which would open any file that its inputs named.
  const nlohmann::json identity = commands::identity_in(snapshot, "checkpoint");
  if (identity.dump().find("\"inputs\"") != std::string::npos) return false;
  if (!commands::difference(identity, run.identity).empty()) return false;

  runtime::Checkpoint resumed(std::move(snapshot), "checkpoint", {}, {});
  report(run, resumed.next_stage(run.jobs, {}));
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace stiction::fuzz
