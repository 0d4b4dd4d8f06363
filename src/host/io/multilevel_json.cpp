#include "host/io/multilevel_json.hpp"

#include <algorithm>
#include <limits>

#include "host/io/result_json.hpp"

namespace stiction::io {
namespace {

// The cheapest plain run, on any level's grid, whose error is the tolerance, or the error reached
// if that is more.
double plain_work(const std::vector<analysis::Telescope>& sums,
                  const std::vector<analysis::Level>& levels, double tolerance) {
  double least = std::numeric_limits<double>::infinity();
  std::vector<double> finer_terms(sums.size());
  for (std::size_t level = levels.size(); level-- > 0;) {
    double paths = 1;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const analysis::Telescope& sum = sums[i];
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

Json multilevel_result(const model::Study& study, const model::Variant& variant, std::size_t point,
                       const analysis::Multilevel& multilevel) {
  const std::vector<analysis::Telescope> sums = multilevel.sums();
  const std::vector<model::Target>& targets = variant.model.targets;

  Json observables = Json::object();
  for (std::size_t i = 0; i < sums.size(); ++i) {
    Json figures = estimate_json("mean", sums[i].mean);
    figures["bias"] = figure(sums[i].bias.size);
    figures["order"] = estimate_json("value", sums[i].bias.order);
    if (const auto& probability = sums[i].probability) {
      figures["probability"] = figure(probability->value);
      figures["probability_stderr"] = figure(probability->standard_error);
    }
    observables[targets[i].name] = std::move(figures);
  }

  Json levels = Json::array();
  std::uint64_t paths = 0;
  double failed = 0;
  double stopped = 0;
  for (const analysis::Level& level : multilevel.levels()) {
    Json row{{"steps", level.steps},
             {"paths", level.paths},
             {"failed", std::llround(level.failed)},
             {"work", level.work()}};
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const analysis::Term& term = sums[i].terms[levels.size()];
      Json& figures = row["observables"][targets[i].name] = estimate_json("mean", term.mean);
      figures["variance"] = figure(term.variance);
    }
    levels.push_back(std::move(row));
    paths += level.paths;
    failed += level.failed;
    stopped += level.stopped;
  }

  const double plain = plain_work(sums, multilevel.levels(), study.tolerance.error);
  return {{"point", point_json(study.sweep, point)},
          {"paths", paths},
          {"failed", std::llround(failed)},
          {"stopped", std::llround(stopped)},
          {"reached", multilevel.shortfall().empty()},
          {"work", multilevel.work()},
          {"plain_work", figure(plain)},
          {"saving", figure(plain / multilevel.work())},
          {"observables", std::move(observables)},
          {"levels", std::move(levels)}};
}

}  // namespace stiction::io
