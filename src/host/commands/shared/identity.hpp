// Which run a checkpoint or a shard belongs to. That is told by the study's meaning, and not by its
// kernels, so that a later version can take up the work.
#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "host/commands/command.hpp"
#include "host/runtime/checkpoint.hpp"

namespace stiction::commands {

// "command", "study", "records" (their hashes), and for a shard "shard" and "shards".
nlohmann::json identity_of(const study::Study& study, const Definition& command,
                           const std::optional<Shard>& shard);

// Throws InputError, in which `name` stands for the file.
nlohmann::json identity_in(const runtime::Snapshot& snapshot, const std::string& name);

// Of an identity that identity_in has given.
const Definition& command_in(const nlohmann::json& identity);

// Such as "its seed is 1, not 2". Empty if they are the same run.
std::string difference(const nlohmann::json& stored, const nlohmann::json& wanted);

// Null for no file. Throws InputError if `file` cannot be written, or if another run is using it.
std::unique_ptr<FileLock> lock_checkpoint(const std::filesystem::path& file);

// Reads `file` if it exists. Throws InputError if it cannot be resumed.
runtime::Checkpoint open_checkpoint(const std::filesystem::path& file,
                                    const nlohmann::json& identity, const Diagnostics& diagnostics,
                                    FileLock* lock = nullptr);

}  // namespace stiction::commands
