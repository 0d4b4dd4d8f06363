#include "host/commands/merge/shards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "host/backend/cpu.hpp"
#include "host/commands/registry.hpp"
#include "host/commands/shared/execute.hpp"
#include "host/commands/shared/identity.hpp"
#include "host/commands/shared/study_file.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const char letter : bytes) {
    const auto byte = static_cast<unsigned char>(letter);
    hex += {digits[byte / 16], digits[byte % 16]};
  }
  return hex;
}

// A wrong digit is left for the checksum to find.
std::string from_hex(std::string_view hex) {
  std::string bytes(hex.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    unsigned byte = 0;
    std::from_chars(hex.data() + 2 * i, hex.data() + 2 * i + 2, byte, 16);
    bytes[i] = static_cast<char>(byte);
  }
  return bytes;
}

struct ShardFile {
  json identity;  // of the whole run
  Shard shard;
  runtime::Snapshot snapshot;
  json execution;
};

ShardFile read_shard(const fs::path& path) {
  const std::string name = path.string();
  const auto is_needed = [](int depth, json::parse_event_t event, const json& value) {
    const bool is_top_key = depth == 1 && event == json::parse_event_t::key;
    return is_top_key ? value == "shard" || value == "execution" : depth <= 3;
  };
  json file = json::parse(read_file(path, limits::file_bytes), is_needed, false);
  if (file.is_discarded()) {
    throw InputError({.file = name},
                     "this is not JSON, or it is cut short. Give the .json result of each shard.");
  }
  const json::json_pointer state("/shard/state");
  if (!file.contains(state) || !file[state].is_string()) {
    throw InputError({.file = name},
                     "this is not a shard. Give only results that were written with `shard`.");
  }
  runtime::Snapshot snapshot =
      runtime::parse_snapshot(from_hex(file[state].get_ref<const std::string&>()), name);
  json identity = identity_in(snapshot, name);
  const Shard shard{identity.value("shard", std::uint64_t{0}),
                    identity.value("shards", std::uint64_t{0})};
  require_sound(snapshot.stages.size() == 1 && shard.index < shard.count &&
                shard.count <= limits::shards);
  identity.erase("shard");
  identity.erase("shards");
  return {std::move(identity), shard, std::move(snapshot), std::move(file["execution"])};
}

// The shards that have been read, as one.
class ShardSet {
 public:
  explicit ShardSet(const fs::path& first) : whole_(read_shard(first)), first_(first.string()) {
    names_[whole_.shard.index] = first_;
    add_seconds(whole_.execution);
  }

  void add(const fs::path& path) {
    const std::string name = path.string();
    ShardFile next = read_shard(path);
    std::string why = difference(next.identity, whole_.identity);
    const auto is_alike = [](const runtime::JobStamp& a, const runtime::JobStamp& b) {
      return a.layout == b.layout && a.kernel == b.kernel;
    };
    runtime::Stage& stage = whole_.snapshot.stages[0];
    runtime::Stage& more = next.snapshot.stages[0];
    if (why.empty() && next.shard.count != whole_.shard.count) {
      why = fmt::format("it is one of {} shards, not of {}", next.shard.count, whole_.shard.count);
    } else if (why.empty() && !std::equal(stage.stamps.begin(), stage.stamps.end(),
                                          more.stamps.begin(), more.stamps.end(), is_alike)) {
      why = "another version of stiction wrote it";
    }
    if (!why.empty()) {
      throw InputError(
          {.file = name},
          fmt::format("this shard does not belong with {}: {}. Give the shards of one run.", first_,
                      why));
    }
    if (const auto [earlier, is_new] = names_.emplace(next.shard.index, name); !is_new) {
      throw InputError({.file = name},
                       fmt::format("shard {}/{} is repeated, as {} holds it too. Give each once.",
                                   next.shard.index, next.shard.count, earlier->second));
    }
    add_work(stage.work, std::move(more.work));
    add_seconds(next.execution);
  }

  void require_all() const {
    std::vector<std::string> absent;
    for (std::uint64_t index = 0; index < whole_.shard.count; ++index) {
      if (!names_.contains(index)) {
        absent.push_back(fmt::format("{}/{}", index, whole_.shard.count));
      }
    }
    if (absent.empty()) return;
    const bool is_one = absent.size() == 1;
    throw InputError(fmt::format("merge: {} {} {} missing. Run {} with `shard`, and merge again.",
                                 is_one ? "shard" : "shards", listed(absent), is_one ? "is" : "are",
                                 is_one ? "it" : "them"));
  }

  [[nodiscard]] const json& identity() const { return whole_.identity; }
  runtime::Snapshot take_snapshot() { return std::move(whole_.snapshot); }

  // The first shard's machine, and the time of all.
  void describe(result::Execution& execution) const {
    const json& first = whole_.execution;
    const auto has = [&](const char* key, json::value_t type) {
      return first.contains(key) && first[key].type() == type;
    };
    if (has("backend", json::value_t::string)) execution.backend = first["backend"];
    if (has("device", json::value_t::string)) execution.device = first["device"];
    if (has("threads", json::value_t::number_unsigned)) execution.threads = first["threads"];
    execution.seconds = {seconds_.at("compile"), seconds_.at("integrate")};
    execution.shards = whole_.shard.count;
  }

 private:
  void add_seconds(const json& execution) {
    for (auto& [key, sum] : seconds_) {
      const json::json_pointer place("/seconds/" + key);
      if (execution.contains(place) && execution[place].is_number()) {
        sum += execution[place].get<double>();
      }
    }
  }

  ShardFile whole_;
  std::string first_;
  std::map<std::uint64_t, std::string> names_;
  std::map<std::string, double> seconds_{{"compile", 0}, {"integrate", 0}};
};

}  // namespace

void require_shardable(Shard shard, const Definition& command) {
  if (!command.driver.can_be_sharded) {
    throw InputError({.option = "shard"},
                     fmt::format("\"{}\" chooses its levels and paths as it goes, so it cannot be "
                                 "cut ahead. Use MPI or `checkpoint`.",
                                 command.name));
  }
  if (shard.count == 0 || shard.count > limits::shards) {
    throw InputError(
        {.option = "shard"},
        fmt::format("there cannot be {} shards. Give from 1 to {}.", shard.count, limits::shards));
  }
  if (shard.index >= shard.count) {
    throw InputError({.option = "shard"},
                     fmt::format("there is no shard {0}/{1}. They count from 0/{1} to {2}/{1}.",
                                 shard.index, shard.count, shard.count - 1));
  }
}

result::ShardSums sums_of(Shard shard, const runtime::Snapshot& snapshot) {
  return {static_cast<std::int64_t>(shard.index), static_cast<std::int64_t>(shard.count),
          to_hex(runtime::snapshot_bytes(snapshot))};
}

Merged merge_shards(const std::vector<fs::path>& shards, bool may_audit,
                    const Diagnostics& diagnostics, const std::atomic<bool>* interrupt) try {
  if (shards.empty()) throw InputError("merge: no shard is given. Give the result of each.");
  ShardSet all(shards[0]);
  for (const fs::path& path : std::span(shards).subspan(1)) all.add(path);
  all.require_all();

  const Definition& command = command_in(all.identity());
  const StudyFile study = StudyFile::open(shards[0]);
  study::Study checked = study.read(command.driver.reading);
  checked.is_audited = checked.is_audited && may_audit;
  json identity = identity_of(checked, command, std::nullopt);
  identity["study"]["paths"] = checked.paths;
  if (const std::string why = difference(all.identity(), identity); !why.empty()) {
    throw InputError(
        {.file = shards[0].string()},
        fmt::format("the shard's sums are not of the study that it now holds: {}. Undo the change.",
                    why));
  }

  // The result is that of a run which resumes with only its later rounds and its audit left to do.
  runtime::Checkpoint checkpoint(all.take_snapshot(), shards[0].string(), {}, diagnostics);
  if (command.driver.is_adaptive) checkpoint.allow_other_stages();
  const auto cpu = backend::make_cpu_backend(backend::available_cores(), jit::chosen_cpu_target());
  jit::Cache cache(diagnostics);
  const runtime::Engine engine(
      *cpu, cache, {.interrupt = interrupt, .checkpoint = &checkpoint, .compiles_on_launch = true});
  std::vector<backend::Job> jobs = command.driver.plan(checked);
  Merged merged{execute(command, {checked, jobs, engine, diagnostics}), study.sources()};
  all.describe(merged.result.execution);
  merged.sources.insert(merged.sources.end(), shards.begin(), shards.end());
  return merged;
} catch (const Malformed&) {
  throw InputError("merge: the shards' sums do not fit together. Run the shards again.");
}

}  // namespace stiction::commands
