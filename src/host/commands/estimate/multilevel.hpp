// The choices of multilevel Monte Carlo for one sweep point: which grids, and how many paths on
// each. They follow from the summaries alone, so every machine makes the same ones.
#pragma once

#include <string>

#include "host/commands/estimate/level_sum.hpp"
#include "host/commands/estimate/settings.hpp"

namespace stiction::commands {

// More paths of one level.
struct Request {
  std::size_t level;
  std::int64_t refinement;  // of the study's grid
  std::uint64_t paths;
};

class Multilevel {
 public:
  Multilevel(const study::Study& study, const model::Variant& variant);

  // Nothing, once the tolerance is reached or found to be out of reach.
  std::vector<Request> next();
  // Every request is answered before the next call, in any order.
  void add(const Request& request, const Level& paths);

  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  [[nodiscard]] std::vector<LevelSum> sums() const;
  [[nodiscard]] double work() const;
  // Why the tolerance is out of reach, or "".
  [[nodiscard]] const std::string& shortfall() const { return shortfall_; }

 private:
  [[nodiscard]] Request first_paths(std::size_t level) const;
  [[nodiscard]] std::int64_t steps_of(std::size_t level) const;
  [[nodiscard]] bool is_event(std::size_t target) const;
  [[nodiscard]] bool is_swelling() const;
  [[nodiscard]] bool is_too_coarse_to_trust() const;
  [[nodiscard]] std::size_t first_stable_level() const;
  [[nodiscard]] std::size_t cheapest_first_level() const;
  void drop_levels_before(std::size_t first);
  [[nodiscard]] std::vector<double> paths_needed(const std::vector<LevelSum>& sums) const;
  std::vector<Request> begin(std::size_t dropped_levels);
  std::vector<Request> deepen();
  std::vector<Request> lower_bias(const LevelSum& sum, const std::string& name);
  std::vector<Request> lower_variance(const std::vector<double>& needed);
  std::vector<Request> give_up(std::string reason);

  MultilevelSettings settings_;
  bool is_single_;
  const model::Variant* variant_;
  std::int64_t base_refinement_ = 1;
  std::vector<Level> levels_;
  double dropped_work_ = 0;
  std::string shortfall_;
};

}  // namespace stiction::commands
