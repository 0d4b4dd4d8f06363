#include "host/commands/run/saved_paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/commands/shared/jobs.hpp"
#include "host/runtime/batch_queue.hpp"
#include "host/support/limits.hpp"

namespace stiction::commands {
namespace {

std::vector<model::Observable> saved_observables(const model::Model& model) {
  std::vector<model::Observable> saved;
  for (std::size_t i = 0; i < model.shown_states(); ++i) {
    saved.push_back({model.symbols.states[i], model.state(i)});
  }
  for (const model::Observable& observable : model.observation.observables) {
    if (observable.is_internal) continue;
    const expr::Expr value = observable.value;
    if (value.op() != expr::Op::State ||
        static_cast<std::size_t>(value.index()) >= model.shown_states() ||
        model.symbols.states[static_cast<std::size_t>(value.index())] != observable.name) {
      saved.push_back(observable);
    }
  }
  return saved;
}

}  // namespace

SavedPaths::SavedPaths(const study::Study& study, std::uint64_t paths)
    : paths_(std::min(paths, study.paths)),
      members_(study.sweep.members()),
      sources_(study.sweep.size()) {
  for (const model::Variant& variant : study.variants) {
    const std::vector<model::Observable> observables = saved_observables(variant.model);
    std::vector<std::string> names;
    for (const model::Observable& observable : observables) names.push_back(observable.name);
    if (!jobs_.empty() && names != columns_) {
      study.source.fail(
          "the sweep's points have different variables, so their paths fit no one table. Save them "
          "with one `set` for each.");
    }
    columns_ = std::move(names);
    most_outputs_ =
        std::max(most_outputs_, static_cast<std::size_t>(variant.timing.saved_outputs.count()));
    const double values = static_cast<double>(sources_.size() * paths_) *
                          static_cast<double>(most_outputs_ * (columns_.size() + 1));
    if (values > limits::saved_values) {
      study.source.fail(
          fmt::format("saving these paths takes {:.3g} numbers, and the limit is {}. Save fewer, "
                      "or lower \"outputs\".",
                      values, limits::saved_values));
    }
    for (std::size_t i = 0; i < variant.points.size(); ++i) {
      const std::size_t point = variant.points[i];
      sources_[study.sweep.entry_of(point) * members_ + study.sweep.member_of(point)] = {
          jobs_.size(), i};
    }
    jobs_.push_back(plan_sampling(study, variant, observables, variant.timing.saved_outputs));
    jobs_.back().paths = paths_;
  }
}

void SavedPaths::run(const runtime::Engine& engine, const OnPath& on_path) {
  engine.compile(jobs_);
  backend::BatchRunner runner = engine.runner();
  // The samples come to the host, so a GPU's idea of a batch would be too large.
  backend::BatchSize size = engine.batch_size();
  size.bytes = size.bytes_for_long_paths =
      std::min(size.bytes_for_long_paths, std::size_t{32} << 20U);
  std::vector<double> rows;
  for (std::size_t source = 0; source < sources_.size(); ++source) {
    const backend::Job& job = jobs_[sources_[source].first];
    const model::Outputs outputs = job.schedule.outputs.value_or(model::Outputs{});
    const RunLayout layout{columns_.size(), static_cast<std::size_t>(outputs.count())};
    for (std::uint64_t first = 0; first < paths_;) {
      const auto count = static_cast<kernel::u32>(
          std::min(runtime::BatchQueue::fitting_lanes(job, size), paths_ - first));
      runner.run({&job, sources_[source].second, 1, first, count}, engine.interruption());
      const std::vector<double> samples = runner.samples();
      for (kernel::u32 lane = 0; lane < count; ++lane) {
        rows.clear();
        for (std::size_t output = 0; output < layout.outputs; ++output) {
          rows.push_back(
              job.schedule.grids[0].time(outputs.point(static_cast<std::int64_t>(output))));
          for (std::size_t column = 0; column < columns_.size(); ++column) {
            const double value = samples[layout.at(column, output) * runner.stride() + lane];
            rows.push_back(std::isfinite(value) ? value : std::numeric_limits<double>::quiet_NaN());
          }
        }
        on_path(source / members_, source % members_ * paths_ + first + lane, rows,
                std::isfinite(samples[failures * runner.stride() + lane]));
      }
      first += count;
    }
  }
}

}  // namespace stiction::commands
