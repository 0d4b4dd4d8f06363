#include "host/commands/run/audit/budget.hpp"

#include <algorithm>
#include <cmath>

#include "host/support/hash.hpp"

namespace stiction::commands {
namespace {

// In steps times variables, over the whole sweep: what any run may spend, and what none may pass.
constexpr double small_budget = 0x1p27;
constexpr double largest_budget = 0x1p40;
constexpr double share_of_large_run = 0.1;

constexpr double fewest_paths = 16;
constexpr std::uint64_t ample_with_rates = 4096;
// A step of fewer variables than this, over all lanes, leaves a core idle and is no faster.
constexpr double fewest_variables = 8;

constexpr double operations_of_a_variable = 12;
constexpr double operations_of_a_gaussian = 24;
constexpr double cost_of_iterating = 8;

// At each sweep point.
double affordable_paths(const study::Study& study, const model::Variant& variant,
                        const backend::StepCost& run, PilotLoad load) {
  const model::Model& model = variant.model;
  const double operations =
      run.operations / static_cast<double>(1 + model.observation.tangents().size());
  const auto gaussians = static_cast<double>(model.symbols.noises.size() + model.filter_states());
  // What springs remember costs little beside their operations.
  const std::size_t states =
      model.dynamics.springs().empty() ? model.symbols.states.size() : model.variables();
  const double variables =
      std::max({static_cast<double>(states) * (model.step_iterates() ? cost_of_iterating : 1),
                operations / operations_of_a_variable, gaussians});
  const double path_at_every_point = load.steps * static_cast<double>(variant.timing.grid.steps()) *
                                     variables * static_cast<double>(study.sweep.size());
  const double run_step =
      run.operations * (run.is_single ? 0.5 : 1) + operations_of_a_gaussian * run.gaussians;
  const double pilot_step =
      load.steps * operations + load.noise_steps * operations_of_a_gaussian * gaussians;
  const double share =
      share_of_large_run * static_cast<double>(study.paths) * run_step / pilot_step;
  // What the firings will cost is not known, so such a pilot is small beside its run.
  const bool has_rates = std::ranges::count(model.dynamics.events, model::Event::Trigger::Rate,
                                            &model::Event::trigger) > 0;
  const std::uint64_t ample =
      has_rates ? std::min(study.ample_pilot_paths,
                           std::max({study.paths / 8, std::min(2 * study.paths, ample_with_rates),
                                     std::uint64_t{64}}))
                : study.ample_pilot_paths;
  return std::max(std::min(small_budget / path_at_every_point, static_cast<double>(ample)),
                  std::min(share, largest_budget / path_at_every_point));
}

}  // namespace

std::vector<PilotSize> pilot_sizes(const study::Study& study, std::span<const backend::Job> runs,
                                   PilotLoad load) {
  std::vector<double> affordable;
  for (std::size_t i = 0; i < runs.size(); ++i)
    affordable.push_back(affordable_paths(study, study.variants[i], runs[i].cost, load));
  // The members of a pool must weigh alike.
  const bool is_pooled = study.sweep.is_pooled();
  if (is_pooled) std::ranges::fill(affordable, std::ranges::min(affordable));
  const bool is_any_random = std::ranges::any_of(
      study.variants, [](const model::Variant& variant) { return variant.model.is_random(); });

  std::vector<PilotSize> sizes(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::vector<std::size_t>& points = study.variants[i].points;
    const bool is_random = is_pooled ? is_any_random : study.variants[i].model.is_random();
    const double fewest = is_random ? fewest_paths : 1;
    const auto places = static_cast<double>(is_pooled ? study.sweep.entries() : points.size());
    const auto variables =
        static_cast<double>(study.variants[is_pooled ? 0 : i].model.symbols.states.size());
    if (affordable[i] * places < std::max(fewest, fewest_variables / variables)) continue;
    sizes[i].paths = static_cast<std::uint64_t>(is_random ? std::max(affordable[i], fewest) : 1);
    const auto stride = static_cast<std::size_t>(std::ceil(fewest / affordable[i]));
    for (std::size_t place = 0; place < points.size(); ++place) {
      if ((is_pooled ? study.sweep.entry_of(points[place]) : place) % stride == stride / 2)
        sizes[i].points.push_back(points[place]);
    }
  }
  return sizes;
}

void give_own_noise(backend::Job& job, std::string_view name) {
  for (kernel::u64& key : job.keys) key = seeded_hash(key, name);
}

}  // namespace stiction::commands
