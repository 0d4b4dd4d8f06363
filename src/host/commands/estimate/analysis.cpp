#include "host/commands/estimate/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace stiction::commands {
namespace {

// The cheapest plain run, on any level's grid, whose error is the tolerance, or the error reached
// if that is more.
double plain_work(const std::vector<LevelSum>& sums, const std::vector<Level>& levels,
                  double tolerance) {
  double least = std::numeric_limits<double>::infinity();
  std::vector<double> finer_terms(sums.size());
  for (std::size_t level = levels.size(); level-- > 0;) {
    double paths = 1;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const LevelSum& sum = sums[i];
      const double error = sum.mean.standard_error;
      const double bias = std::abs(finer_terms[i]) + sum.bias.size;
      const double room =
          std::max(tolerance * tolerance, sum.bias.size * sum.bias.size + error * error) -
          bias * bias;
      if (!(room > 0)) return least;
      paths = std::max(paths, std::ceil(sum.plain_variance / room));
      finer_terms[i] += sum.terms[level].mean.value;
    }
    least = std::min(least, paths * static_cast<double>(levels[level].steps));
  }
  return least;
}

}  // namespace

std::unique_ptr<EstimateEntry> analyse_levels(const Multilevel& multilevel,
                                              const std::vector<Target>& targets,
                                              double tolerance) {
  const std::vector<LevelSum> sums = multilevel.sums();
  auto entry = std::make_unique<EstimateEntry>();
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const LevelSum& sum = sums[i];
    entry->observables.push_back({targets[i].name, reported(sum.mean), sum.bias.size,
                                  reported(sum.bias.order), sum.probability});
  }
  for (const Level& level : multilevel.levels()) {
    LevelWork own{level.steps, static_cast<std::int64_t>(level.paths), std::llround(level.failed),
                  level.work()};
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const Term& term = sums[i].terms[entry->levels.size()];
      own.observables.push_back({targets[i].name, reported(term.mean), term.variance});
    }
    entry->paths += own.paths;
    entry->failed += own.failed;
    entry->stopped += std::llround(level.stopped);
    entry->levels.push_back(std::move(own));
  }
  entry->reached = multilevel.shortfall().empty();
  entry->work = multilevel.work();
  entry->pilot_work = multilevel.pilot_work();
  entry->plain_work = plain_work(sums, multilevel.levels(), tolerance);
  entry->saving = entry->plain_work / entry->work;
  return entry;
}

}  // namespace stiction::commands
