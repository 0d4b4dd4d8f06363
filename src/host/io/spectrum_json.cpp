#include "host/io/spectrum_json.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "host/analysis/smoothing.hpp"
#include "host/ensemble/layout.hpp"
#include "host/io/field_names.hpp"
#include "host/io/result_json.hpp"
#include "host/model/spectrum.hpp"

namespace stiction::io {
namespace {

double angular_frequency(double period) { return 2 * std::numbers::pi / period; }

// Adds to the lists of `entry` the ordinates that follow from one peak displacement.
void add_period(Json& entry, double period, double displacement, std::optional<double> error) {
  entry["periods"].push_back(period);
  double factor = 1;
  for (const std::string name : ordinates) {
    entry[name].push_back(figure(factor * displacement));
    if (error) entry[name + "_stderr"].push_back(figure(factor * *error));
    factor *= angular_frequency(period);
  }
}

}  // namespace

Json study_spectrum_entry(const model::Study& study, const std::vector<ensemble::Member>& members) {
  const model::Axis& periods = study.sweep.axes().back();
  const auto peak = [](const ensemble::Member& member, std::size_t observable) {
    return analysis::mean(member.summary.moments[ensemble::RunLayout{2, 1}.at_end(observable)]);
  };
  double failed = 0;
  Json lists;
  for (const ensemble::Member& member : members) {
    const double period = periods.value(member.point);
    const auto [mean, error] = peak(member, model::peak_displacement);
    failed = std::max(failed, member.summary.moments[ensemble::failures].count);
    add_period(lists, period, mean, error);
  }
  const ensemble::Member& first = members[0];
  const analysis::Estimate ground = peak(first, model::peak_ground);
  Json entry{{"point", point_json(study.sweep, first.point)},
             {"paths", first.summary.paths},
             {"failed", std::llround(failed)},
             {"points", study.variants[first.job].timing.grid.steps() + 1},
             {"damping", model::read_spectrum_damping(study.source)},
             {"peak_ground", figure(ground.value)},
             {"peak_ground_stderr", figure(ground.standard_error)}};
  entry.update(lists);
  return entry;
}

Json record_spectrum_entry(const std::vector<double>& periods, const std::vector<double>& peaks,
                           const std::vector<double>& ground, double damping, double scale) {
  Json entry{{"point", Json::object()}, {"damping", figure(damping)}};
  for (std::size_t i = 0; i < periods.size(); ++i) {
    const double omega = angular_frequency(periods[i]);
    add_period(entry, periods[i], std::abs(scale) * peaks[i] / omega / omega, std::nullopt);
  }
  entry["peak_ground"] = figure(std::abs(scale) * analysis::largest_size(ground));
  entry["points"] = ground.size();
  return entry;
}

}  // namespace stiction::io
