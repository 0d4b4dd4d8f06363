#include "host/runtime/gpu_assignment.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace stiction::runtime {
namespace {

// The ranks on each GPU.
using Users = std::map<std::string, std::vector<std::size_t>>;

// Gives `rank` a GPU that has fewer than `limit` ranks, moving others if need be: an augmenting
// path of a bipartite matching.
bool place(std::size_t rank, std::size_t limit, const GpusByRank& visible, Users& users,
           std::set<std::string>& tried) {
  for (const std::string& gpu : visible[rank]) {
    if (users[gpu].size() >= limit) continue;
    users[gpu].push_back(rank);
    return true;
  }
  for (const std::string& gpu : visible[rank]) {
    if (!tried.insert(gpu).second) continue;
    for (std::size_t& other : users[gpu]) {
      if (!place(other, limit, visible, users, tried)) continue;
      other = rank;
      return true;
    }
  }
  return false;
}

}  // namespace

GpusByRank assign_gpus(const GpusByRank& visible) {
  Users users;
  std::vector<std::size_t> waiting;
  for (std::size_t rank = 0; rank < visible.size(); ++rank) {
    if (!visible[rank].empty()) waiting.push_back(rank);
    for (const std::string& gpu : visible[rank]) users.try_emplace(gpu);
  }
  for (std::size_t limit = 1; !waiting.empty(); ++limit) {
    std::erase_if(waiting, [&](std::size_t rank) {
      std::set<std::string> tried;
      return place(rank, limit, visible, users, tried);
    });
  }

  GpusByRank own(visible.size());
  for (const auto& [gpu, ranks] : users) {
    for (const std::size_t rank : ranks) own[rank].push_back(gpu);
  }
  for (const auto& [gpu, ranks] : users) {
    if (!ranks.empty()) continue;
    std::vector<std::string>* fewest = nullptr;
    for (std::size_t rank = 0; rank < visible.size(); ++rank) {
      const bool sees = std::count(visible[rank].begin(), visible[rank].end(), gpu) > 0;
      if (sees && (fewest == nullptr || own[rank].size() < fewest->size())) fewest = &own[rank];
    }
    if (fewest != nullptr) fewest->push_back(gpu);
  }
  return own;
}

}  // namespace stiction::runtime
