// Dividing the GPUs of one machine among its ranks.
#pragma once

#include <string>
#include <vector>

namespace stiction::runtime {

// UUIDs, for each rank.
using GpusByRank = std::vector<std::vector<std::string>>;

// From those that each rank can see, those that it is to use. Every GPU is used, and every rank
// that sees one has one. Ranks share a GPU only where there are too few.
GpusByRank assign_gpus(const GpusByRank& visible);

}  // namespace stiction::runtime
