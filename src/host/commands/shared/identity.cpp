#include "host/commands/shared/identity.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/commands/registry.hpp"
#include "host/commands/shared/study_as_run.hpp"
#include "host/commands/shared/study_file.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::size_t largest_checkpoint = std::size_t{1} << 40U;

bool runs_a_study(const std::string& name) {
  const RegistryRow* row = find_command(name);
  return row != nullptr && row->id.has_value();
}

// A later version may fill in defaults that the writer left out.
json as_read_today(json identity) try {
  const Driver& driver = command_in(identity).driver;
  const StudyFile file{{identity["study"].dump(), "study"}};
  const bool has_paths = identity["study"].contains("paths");
  identity["study"] = json(study_as_run(file.read(driver.reading), driver));
  if (!has_paths) identity["study"].erase("paths");
  return identity;
} catch (const InputError&) {
  return identity;
}

std::string first_difference(const json& stored, const json& wanted) {
  if (stored["command"] != wanted["command"]) {
    return fmt::format("its command is {}, not {}", stored["command"].dump(),
                       wanted["command"].dump());
  }
  const auto part = [](const json& identity) {
    return identity.contains("shard")
               ? fmt::format("shard {}/{}", identity["shard"].dump(), identity["shards"].dump())
               : "the whole run";
  };
  if (part(stored) != part(wanted)) {
    return fmt::format("it is {}, not {}", part(stored), part(wanted));
  }
  const json changes = json::diff(stored["study"], wanted["study"]);
  if (changes.empty()) {
    return stored["records"] == wanted["records"] ? "" : "a record that it read has changed since";
  }
  const std::string pointer = changes[0]["path"];
  const auto value = [&](const json& identity) {
    const json::json_pointer place(pointer);
    return identity["study"].contains(place) ? printable(identity["study"][place].dump())
                                             : "absent";
  };
  std::string key = pointer.substr(1);
  std::replace(key.begin(), key.end(), '/', '.');
  if (key.ends_with(".-")) {
    return fmt::format("its list {} is shorter", printable(key.substr(0, key.size() - 2)));
  }
  return fmt::format("its {} is {}, not {}", printable(key), value(stored), value(wanted));
}

}  // namespace

json identity_of(const study::Study& study, const Definition& command,
                 const std::optional<Shard>& shard) {
  json identity{{"command", command.name},
                {"study", json(study_as_run(study, command.driver))},
                {"records", json::array()}};
  for (const study::InputFile& input : study.input_files) identity["records"].push_back(input.hash);
  // The audit only adds stages.
  identity["study"].erase("audit");
  // More paths would move a shard's bounds, and change which levels an estimate takes.
  if (!shard && !command.driver.is_adaptive) identity["study"].erase("paths");
  if (shard) identity.update({{"shard", shard->index}, {"shards", shard->count}});
  return identity;
}

json identity_in(const runtime::Snapshot& snapshot, const std::string& name) {
  bool is_shallow = true;
  const auto watch = [&](int depth, json::parse_event_t /*event*/, json& /*value*/) {
    return is_shallow = is_shallow && depth <= 2 * limits::json_depth;
  };
  json identity = json::parse(snapshot.identity, watch, false);
  const auto has = [&](const char* key, json::value_t type) {
    return identity.contains(key) && identity[key].type() == type;
  };
  using Type = json::value_t;
  if (is_shallow && has("command", Type::string) && runs_a_study(identity["command"]) &&
      has("study", Type::object) && has("records", Type::array) &&
      (!identity.contains("shard") ||
       (has("shard", Type::number_unsigned) && has("shards", Type::number_unsigned)))) {
    return identity;
  }
  throw InputError(
      {.file = name},
      "this version of stiction cannot tell which study the file is of. Use the version that "
      "wrote it.");
}

const Definition& command_in(const json& identity) {
  return find_command(identity["command"].get<std::string>())->definition;
}

std::string difference(const json& stored, const json& wanted) {
  return stored == wanted ? "" : first_difference(as_read_today(stored), as_read_today(wanted));
}

std::unique_ptr<FileLock> lock_checkpoint(const fs::path& file) {
  if (file.empty()) return nullptr;
  require_writable(file);
  // A pipe or a device is refused when it is opened.
  return fs::is_other(file) ? nullptr : std::make_unique<FileLock>(file);
}

runtime::Checkpoint open_checkpoint(const fs::path& file, const json& identity,
                                    const Diagnostics& diagnostics, FileLock* lock) {
  const std::string name = file.string();
  runtime::Snapshot snapshot;
  if (!file.empty() && fs::exists(file)) {
    // A pipe or a device is not read, and so is no checkpoint.
    snapshot = runtime::parse_snapshot(
        fs::is_regular_file(file) ? read_file(file, largest_checkpoint) : "-", name);
    if (const std::string why = difference(identity_in(snapshot, name), identity); !why.empty()) {
      throw InputError(
          {.file = name},
          fmt::format("this checkpoint belongs to another study: {}. It is left as it is. Give "
                      "another file, or remove it to start again.",
                      why));
    }
  }
  snapshot.identity = identity.dump();
  runtime::Checkpoint checkpoint(std::move(snapshot), name, file, diagnostics, lock);
  if (command_in(identity).driver.is_adaptive) checkpoint.allow_other_stages();
  return checkpoint;
}

}  // namespace stiction::commands
