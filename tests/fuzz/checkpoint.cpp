// Reads a checkpoint, fits it to the study of the stored one, and reports its sums. The input's
// checksum is put right first, or hardly any would get further.
#include "host/ensemble/checkpoint.hpp"

#include <utility>

#include "fuzz/targets.hpp"
#include "host/ensemble/plan.hpp"
#include "host/io/cautions.hpp"
#include "host/io/result_json.hpp"
#include "host/library/identity.hpp"
#include "host/library/internals.hpp"
#include "host/support/hash.hpp"
#include "support/program.hpp"

namespace stiction::fuzz {
namespace {

struct StoredRun {
  Study given = Study::from_file(test::source_folder() / "tests/cluster/format-1/result.json");
  model::Study study = checked_study(given, Command::Run);
  std::vector<backend::Job> jobs = ensemble::plan(study, model::Purpose::Run);
  nlohmann::json identity = identity_of(study, Command::Run, std::nullopt);
};

std::string with_checksum(std::string_view bytes) {
  if (bytes.size() >= hash_length) bytes.remove_suffix(hash_length);
  return std::string(bytes) + content_hash(bytes);
}

void report(const StoredRun& run, ensemble::Work& work) {
  io::Json::array_t results;
  for (auto& [place, point] : work) {
    const backend::Job& job = run.jobs[place.first];
    results.push_back(io::point_result(run.study, model::Purpose::Run,
                                       run.study.variants[place.first], job.points[place.second],
                                       std::move(point.done).finish(job)));
  }
  if (results.size() == run.study.sweep.entries()) io::cautions(run.study, results);
}

}  // namespace

bool checkpoint(std::string_view bytes) try {
  static const StoredRun run;
  ensemble::Snapshot snapshot = ensemble::parse_snapshot(with_checksum(bytes), "checkpoint");
  const std::string written = ensemble::snapshot_bytes(snapshot);
  require(ensemble::snapshot_bytes(ensemble::parse_snapshot(written, "checkpoint")) == written,
          "what is written is read back");

  // Comparing reads the study in it, which would open any file that its inputs named.
  const nlohmann::json identity = identity_in(snapshot, "checkpoint");
  if (identity.dump().find("\"inputs\"") != std::string::npos) return false;
  if (!difference(identity, run.identity).empty()) return false;

  ensemble::Checkpoint resumed(std::move(snapshot), "checkpoint", {}, {});
  report(run, resumed.next_stage(run.jobs, {}));
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace stiction::fuzz
