// A shard's result is that of its own paths, with their exact sums under "shard" for merge.
#pragma once

#include "host/ensemble/checkpoint.hpp"
#include "host/io/json.hpp"
#include "stiction/stiction.hpp"

namespace stiction {

// Throws InputError.
void require_possible(Shard shard, Command command);

void add_shard(io::Json& result, Shard shard, const ensemble::Snapshot& snapshot);

}  // namespace stiction
