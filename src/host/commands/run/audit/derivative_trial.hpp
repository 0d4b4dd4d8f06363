// The derivatives of one entry's observables for one name: which finite differences to take, and
// what follows from them.
#pragma once

#include <compare>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "host/commands/run/audit/spacing_search.hpp"
#include "host/commands/run/audit/stencil.hpp"
#include "host/commands/run/entry.hpp"

namespace stiction::commands {

struct DifferenceStep {
  std::int64_t level = 0;      // of its spacing
  std::uint64_t is_final = 0;  // over the run's own paths, and not a pilot's

  auto operator<=>(const DifferenceStep&) const = default;
};

class DerivativeTrial {
 public:
  DerivativeTrial(const model::Variant& variant, RunEntry& entry, std::size_t sensitivity,
                  bool is_audited, bool has_pilot);

  [[nodiscard]] bool is_idle() const { return wanted_.empty(); }

  // Each step that is taken must be answered by add, which may ask for more.
  std::optional<DifferenceStep> take_next();
  void add(DifferenceStep step, const std::function<Slope(std::size_t observable)>& slope_of,
           double failed_share, double spacing);

  [[nodiscard]] bool has_warnings() const;
  // `where` names the sweep point.
  [[nodiscard]] std::vector<Diagnostic> warnings(const std::string& where) const;

 private:
  struct Progress {
    std::optional<DifferenceStep> awaits;
    SpacingSearch search;
    std::map<int, bool> refutes;    // by level
    std::optional<double> refuted;  // the pathwise derivative
    std::optional<int> doubted;     // the level that refutes it, while a finer one is tried
    bool is_unsettled = false;
  };

  [[nodiscard]] Derivative& derivative(std::size_t observable) const {
    return entry_->observables[observable].sensitivities[sensitivity_];
  }
  [[nodiscard]] SpacingSearch::Outcome outcome_of(std::size_t observable, const Slope& slope,
                                                  double rounding) const;
  [[nodiscard]] bool needs_difference(std::size_t observable) const;
  std::optional<DifferenceStep> after_pilot(std::size_t observable, int level, const Slope& slope,
                                            double spacing);
  void report(std::size_t observable, const Slope& slope, double spacing);

  const model::Variant* variant_;
  RunEntry* entry_;
  std::size_t sensitivity_;
  std::vector<Progress> progress_;  // by observable
  std::set<DifferenceStep> wanted_;
};

}  // namespace stiction::commands
