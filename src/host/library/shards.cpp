#include "host/library/shards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "host/backend/cpu.hpp"
#include "host/ensemble/plan.hpp"
#include "host/library/identity.hpp"
#include "host/library/internals.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction {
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
  ensemble::Snapshot snapshot;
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
    throw InputError(fmt::format(
        "{}: this is not JSON, or it is cut short. Give the .json result of each shard.", name));
  }
  const json::json_pointer state("/shard/state");
  if (!file.contains(state) || !file[state].is_string()) {
    throw InputError(fmt::format(
        "{}: this is not a shard. Give only results that were written with --shard.", name));
  }
  ensemble::Snapshot snapshot =
      ensemble::parse_snapshot(from_hex(file[state].get_ref<const std::string&>()), name);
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
class Joined {
 public:
  explicit Joined(const fs::path& first) : whole_(read_shard(first)), first_(first.string()) {
    names_[whole_.shard.index] = first_;
    add_seconds(whole_.execution);
  }

  void add(const fs::path& path) {
    const std::string name = path.string();
    ShardFile next = read_shard(path);
    std::string why = difference(next.identity, whole_.identity);
    const auto is_alike = [](const ensemble::JobStamp& a, const ensemble::JobStamp& b) {
      return a.layout == b.layout && a.kernel == b.kernel;
    };
    ensemble::Stage& stage = whole_.snapshot.stages[0];
    ensemble::Stage& more = next.snapshot.stages[0];
    if (why.empty() && next.shard.count != whole_.shard.count) {
      why = fmt::format("it is one of {} shards, not of {}", next.shard.count, whole_.shard.count);
    } else if (why.empty() && !std::equal(stage.stamps.begin(), stage.stamps.end(),
                                          more.stamps.begin(), more.stamps.end(), is_alike)) {
      why = "another version of stiction wrote it";
    }
    if (!why.empty()) {
      throw InputError(
          fmt::format("{}: this shard does not belong with {}: {}. Give the shards of one run.",
                      name, first_, why));
    }
    if (const auto [earlier, is_new] = names_.emplace(next.shard.index, name); !is_new) {
      throw InputError(
          fmt::format("{}: shard {}/{} is repeated, as {} holds it too. Give each once.", name,
                      next.shard.index, next.shard.count, earlier->second));
    }
    add_work(stage.work, std::move(more.work));
    add_seconds(next.execution);
  }

  void require_all() const {
    std::vector<std::string> missing;
    for (std::uint64_t index = 0; index < whole_.shard.count; ++index) {
      if (!names_.contains(index)) {
        missing.push_back(fmt::format("{}/{}", index, whole_.shard.count));
      }
    }
    if (missing.empty()) return;
    const bool is_one = missing.size() == 1;
    throw InputError(fmt::format("merge: {} {} {} missing. Run {} with --shard, and merge again.",
                                 is_one ? "shard" : "shards", listed(missing),
                                 is_one ? "is" : "are", is_one ? "it" : "them"));
  }

  [[nodiscard]] const json& identity() const { return whole_.identity; }
  ensemble::Snapshot take_snapshot() { return std::move(whole_.snapshot); }

  // The first shard's machine, and the time of all.
  void describe(io::Json& execution) const {
    for (const char* key : {"backend", "device", "threads"}) {
      if (whole_.execution.contains(key) && whole_.execution[key].type() == execution[key].type()) {
        execution[key] = whole_.execution[key];
      }
    }
    execution["seconds"] = seconds_;
    execution["shards"] = whole_.shard.count;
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

void require_possible(Shard shard, Command command) {
  if (command == Command::Estimate) {
    throw InputError(
        "--shard: \"estimate\" chooses its levels and paths as it goes, so it cannot be cut ahead. "
        "Use MPI or --checkpoint.");
  }
  if (shard.count == 0 || shard.count > limits::shards) {
    throw InputError(fmt::format("--shard: there cannot be {} shards. Give from 1 to {}.",
                                 shard.count, limits::shards));
  }
  if (shard.index >= shard.count) {
    throw InputError(
        fmt::format("--shard: there is no shard {0}/{1}. They count from 0/{1} to {2}/{1}.",
                    shard.index, shard.count, shard.count - 1));
  }
}

void add_shard(io::Json& result, Shard shard, const ensemble::Snapshot& snapshot) {
  result["shard"] = {{"index", shard.index},
                     {"count", shard.count},
                     {"state", to_hex(ensemble::snapshot_bytes(snapshot))}};
}

Result merge(const std::vector<fs::path>& shards, const Options& options) try {
  if (shards.empty()) throw InputError("merge: no shard is given. Give the result of each.");
  Joined joined(shards[0]);
  for (const fs::path& path : std::span(shards).subspan(1)) joined.add(path);
  joined.require_all();

  const Command command = command_in(joined.identity());
  const Study study = Study::from_file(shards[0]);
  const model::Study checked = checked_study(study, command);
  json identity = identity_of(checked, command, std::nullopt);
  identity["study"]["paths"] = checked.paths;
  if (const std::string why = difference(joined.identity(), identity); !why.empty()) {
    throw InputError(fmt::format(
        "{}: the shard's sums are not of the study that it now holds: {}. Undo the change.",
        shards[0].string(), why));
  }

  // The result is that of a run which resumes with nothing left to do.
  Warnings warnings(options);
  ensemble::Checkpoint checkpoint(joined.take_snapshot(), shards[0].string(), {}, warnings.sink());
  const auto cpu = backend::make_cpu_backend(backend::available_cores(), jit::chosen_cpu_target());
  jit::Cache cache(warnings.sink());
  const ensemble::Engine engine(
      *cpu, cache,
      {.interrupt = options.interrupt, .checkpoint = &checkpoint, .compiles_on_launch = true});
  io::Json file =
      execute(checked, command, ensemble::plan(checked, purpose_of(command)), engine, warnings);
  joined.describe(file["execution"]);
  std::vector<fs::path> sources = Internals::sources(study);
  sources.insert(sources.end(), shards.begin(), shards.end());
  return Internals::result(std::move(file), std::move(sources));
} catch (const Malformed&) {
  throw InputError("merge: the shards' sums do not fit together. Run the shards again.");
}

}  // namespace stiction
