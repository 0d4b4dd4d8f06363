// Finding the parts of a model's expressions that a kernel need not work out at every use.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "host/model/model.hpp"

namespace stiction::codegen {

// The nodes under `roots` that a path keeps for as long as the step keeps its length, such as
// exp(-damping h) with a swept damping.
std::unordered_set<std::uint32_t> step_constant_nodes(std::span<const expr::Expr> roots);

// The trackers, by number, in groups that a kernel updates in one loop, in this order. A group is
// of one kind and wants its inputs at the same times, so they share their common terms, as a
// force's square and its divergence do.
std::vector<std::vector<std::size_t>> tracker_groups(std::span<const model::Tracker> trackers);

// Each tracker's place in a path's memory, where those of a group lie together.
std::vector<std::size_t> tracker_places(const std::vector<std::vector<std::size_t>>& groups);

// Numbers the angles whose sine or cosine more than one of the scheme and the trackers need.
std::unordered_map<std::uint32_t, std::size_t> shared_angles(const model::Model& model);

}  // namespace stiction::codegen
