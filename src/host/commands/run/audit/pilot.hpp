// The pilot: paths of its own on the study's grid, and on grids with twice and four times the
// steps.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/commands/run/audit/budget.hpp"
#include "host/commands/run/audit/rounding.hpp"
#include "host/commands/run/audit/verdict.hpp"

namespace stiction::commands {

struct PilotReport {
  std::vector<Evidence> observables;  // the user's
  std::vector<Refinement> own;        // the command's measures
  std::vector<std::vector<Refinement>> curves;
  std::vector<std::optional<Refinement>> statistics;  // of the derived figures
  double failed_share = 0;
};

// Of one variant.
class Pilot {
 public:
  // `looks` is the number of times at which the means' usual size is taken. Throws InputError or
  // expr::GraphTooLarge.
  Pilot(const study::Study& study, const model::Variant& variant, const PilotSize& size,
        std::int64_t looks, std::span<const Measure> own, backend::Job& job);

  [[nodiscard]] const model::Variant& variant() const { return *variant_; }
  [[nodiscard]] PilotReport read(std::size_t point, const stats::PointSummary& summary) const;

 private:
  struct Steps {
    std::optional<RunDifference> precision;
    RunDifference coarser;
    RunDifference finer;

    [[nodiscard]] Refinement read(const stats::PointSummary& summary, bool is_random) const;
  };

  struct OfObservable {
    Steps mean;
    std::size_t at_end;
    std::optional<Steps> variance = {};
    std::optional<Steps> probability = {};
    std::optional<RunDifference> rate = {};
    std::vector<std::size_t> along_run = {};
  };

  [[nodiscard]] Steps add_steps(CoupledRuns& runs, const Measure& measure) const;
  void add_curves(CoupledRuns& runs, std::size_t first_cell);
  void add_statistics(CoupledRuns& runs);

  const study::Study* study_;
  const model::Variant* variant_;
  RoundingFloor rounding_;
  std::vector<OfObservable> observables_;
  std::vector<Steps> own_;
  std::vector<std::vector<Steps>> curves_;
  std::vector<std::optional<Steps>> statistics_;
  std::vector<std::size_t> final_variables_;
};

// Those that can be afforded, each with its job in `jobs`. `runs` are the variants' own jobs.
std::vector<Pilot> plan_pilots(const study::Study& study, std::span<const backend::Job> runs,
                               std::vector<Measure> (*own)(const model::Variant&),
                               std::vector<backend::Job>& jobs);

std::vector<std::string> pilot_kernels(const study::Study& study, const model::Variant& variant);

}  // namespace stiction::commands
