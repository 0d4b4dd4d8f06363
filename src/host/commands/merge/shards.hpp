// A shard's result is that of its own paths, with their exact sums for "merge" to add up.
#pragma once

#include <atomic>
#include <filesystem>
#include <vector>

#include "host/commands/command.hpp"
#include "host/runtime/checkpoint.hpp"

namespace stiction::commands {

// Throws InputError.
void require_shardable(Shard shard, const Definition& command);

result::ShardSums sums_of(Shard shard, const runtime::Snapshot& snapshot);

struct Merged {
  result::Result result;
  std::vector<std::filesystem::path> sources;  // all the files that it was made from
};

// Throws InputError.
Merged merge_shards(const std::vector<std::filesystem::path>& shards, bool may_audit,
                    const Diagnostics& diagnostics, const std::atomic<bool>* interrupt);

}  // namespace stiction::commands
