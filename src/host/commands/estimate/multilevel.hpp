// The choices of multilevel Monte Carlo for one sweep point: which grids, and how many paths on
// each. They follow from the summaries alone, so every machine makes the same ones.
#pragma once

#include <map>
#include <string>

#include "host/commands/estimate/level_sum.hpp"
#include "host/commands/estimate/settings.hpp"

namespace stiction::commands {

// More paths of one level.
struct Request {
  std::size_t level;
  std::int64_t refinement;  // of the study's grid
  std::uint64_t paths;
  bool is_difference;     // from the grid before; otherwise of the level's own grid alone
  bool is_pilot = false;  // its paths only inform the choices
};

class Multilevel {
 public:
  Multilevel(const study::Study& study, const model::Variant& variant, std::size_t point);

  // Nothing, once the tolerance is reached or found to be out of reach.
  std::vector<Request> next();
  // Every request is answered before the next call, in any order.
  void add(const Request& request, const Level& paths);

  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  [[nodiscard]] std::vector<LevelSum> sums() const;
  [[nodiscard]] double work() const;  // without the pilots'
  [[nodiscard]] double pilot_work() const { return pilot_work_; }
  // Why the tolerance is out of reach, or "".
  [[nodiscard]] const std::string& shortfall() const { return shortfall_; }

 private:
  using Requests = std::vector<Request>;

  static constexpr std::uint64_t least_first_paths = 32;
  static constexpr std::size_t first_levels = 4;
  // A grid this many halvings finer than the study's should have shown any convergence that there
  // is.
  static constexpr std::size_t patient_levels = 14;
  static constexpr std::int64_t most_steps = std::int64_t{1} << 30U;
  // A second or so, which may be spent on a pilot or on a doubt.
  static constexpr double spare_work = 0x1p27;

  [[nodiscard]] Request paths_of(std::size_t level, double paths) const;
  [[nodiscard]] Request first_paths(std::size_t level) const;
  [[nodiscard]] Request pilot_of(std::size_t level, bool is_difference) const;
  [[nodiscard]] std::int64_t steps_of(std::size_t level) const;
  [[nodiscard]] bool can_afford(double more_work) const;
  [[nodiscard]] bool can_afford(const Requests& requests) const;
  [[nodiscard]] bool is_cheap_to_deepen() const;
  [[nodiscard]] bool is_event(std::size_t target) const;
  [[nodiscard]] bool is_swelling() const;
  [[nodiscard]] bool is_too_coarse_to_trust() const;
  [[nodiscard]] bool is_damped_away(std::size_t target) const;
  [[nodiscard]] std::string name_of(std::size_t target) const;
  [[nodiscard]] std::size_t first_stable_level() const;
  [[nodiscard]] std::size_t cheapest_first_level() const;
  void drop_levels_before(std::size_t first);
  [[nodiscard]] std::vector<double> paths_needed(const std::vector<LevelSum>& sums) const;
  Requests begin(std::size_t dropped_levels);
  Requests deepen(const std::string& need = "the bias");
  Requests resolve_forcing();
  Requests choose_first_level();
  Requests lower_errors(const std::vector<LevelSum>& sums);
  Requests lower_bias(const LevelSum& sum, std::size_t target);
  Requests lower_variance(const std::vector<double>& needed);
  Requests confirm(const LevelSum& sum, std::size_t target);
  Requests confirm_tail(std::size_t target);
  Requests confirm_order(const LevelSum& sum, std::size_t target);
  Requests give_up(std::string reason);
  Requests give_up_on_growth(std::size_t target);

  MultilevelSettings settings_;
  bool is_single_;
  const model::Sweep* sweep_;
  const model::Variant* variant_;
  std::size_t point_;
  std::int64_t base_refinement_ = 1;
  std::vector<Level> levels_;
  std::map<std::int64_t, Level> plain_pilots_;  // by their steps
  std::int64_t steps_resolving_forcing_ = 0;
  int tail_retries_ = 0;
  int order_retries_ = 0;
  double dropped_work_ = 0;
  double pilot_work_ = 0;
  std::string shortfall_;
};

}  // namespace stiction::commands
