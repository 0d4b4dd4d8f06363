#include "host/io/multilevel_json.hpp"

#include <algorithm>

#include "host/io/result_json.hpp"

namespace stiction::io {
namespace {

// On the finest grid, which has the same bias, with the paths that give the same standard error.
double plain_work(const std::vector<analysis::Telescope>& sums, const analysis::Level& finest) {
  double paths = 1;
  for (const analysis::Telescope& sum : sums) {
    const double error = sum.mean.standard_error;
    if (error > 0) paths = std::max(paths, std::ceil(sum.plain_variance / (error * error)));
  }
  return paths * static_cast<double>(finest.steps);
}

}  // namespace

Json multilevel_result(const model::Study& study, const model::Variant& variant, std::size_t point,
                       const analysis::Multilevel& multilevel) {
  const std::vector<analysis::Telescope> sums = multilevel.sums();
  const std::vector<model::Target>& targets = variant.model.targets;

  Json observables = Json::object();
  for (std::size_t i = 0; i < sums.size(); ++i) {
    Json figures = estimate_json("mean", sums[i].mean);
    figures["bias"] = figure(sums[i].bias);
    figures["order"] = estimate_json("value", sums[i].order);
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

  const double plain = plain_work(sums, multilevel.levels().back());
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
