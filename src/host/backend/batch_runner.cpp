#include "host/backend/batch_runner.hpp"

#include <algorithm>
#include <bit>
#include <chrono>

#include "host/backend/replicas.hpp"

namespace stiction::backend {
namespace {

using kernel::u32;

constexpr double span_seconds = 0.05;
constexpr double first_span_steps = 256;
constexpr double first_span_work = 1 << 20;  // in state variables times path-steps

}  // namespace

Buffer::~Buffer() {
  if (memory_ != nullptr) device_.release(memory_);
}

void* Buffer::reserve(std::size_t bytes) {
  if (bytes <= capacity_) return memory_;
  if (memory_ != nullptr) device_.release(memory_);
  memory_ = nullptr;
  capacity_ = 0;
  memory_ = device_.allocate(bytes);
  capacity_ = bytes;
  return memory_;
}

BatchRunner::BatchRunner(std::unique_ptr<Device> device, std::int64_t longest_span)
    : device_(std::move(device)), longest_span_(longest_span) {}

void BatchRunner::begin(const Batch& batch) {
  const Job& job = *batch.job;
  const auto lanes = static_cast<double>(batch.lanes());
  if (batch.job != batch_.job) {
    launch_.keys = keys_.assign(job.keys.data(), job.keys.size());
    while (legs_.size() <= job.companions.size()) legs_.emplace_back(*device_);
    for (LegRun& run : legs_) run.page.end = 0;
    span_ =
        std::min(first_span_steps, first_span_work / (lanes * static_cast<double>(job.carried)));
  } else {
    // Fewer lanes need not be faster: on a GPU they may only leave it idle.
    span_ *= std::min(1.0, batch_.lanes() / lanes);
  }
  batch_ = batch;

  launch_.lanes = batch.lanes();
  launch_.paths_per_point = batch.paths;
  launch_.first_path = batch.first_path;
  launch_.stride = batch.stride();
  launch_.steps = job.schedule.steps();
  launch_.moment = job.moment;
  launch_.carried =
      static_cast<double*>(carried_.reserve(job.carried * launch_.stride * sizeof(double)));
  launch_.samples =
      static_cast<double*>(samples_.reserve(job.columns * launch_.stride * sizeof(double)));

  for (std::size_t i = 0; i <= job.companions.size(); ++i) {
    LegRun& run = legs_[i];
    run.leg = &job;
    run.launch = launch_;
    if (i > 0) {
      const Companion& companion = job.companions[i - 1];
      run.leg = &companion;
      run.launch.steps = companion.schedule.steps();
      run.launch.coarsening =
          std::countr_zero(static_cast<std::uint64_t>(launch_.steps / run.launch.steps));
      run.launch.samples = launch_.samples + companion.first_column * launch_.stride;
      run.launch.carried = launch_.samples + companion.first_carried * launch_.stride;
    }
    const std::vector<double>& table = run.leg->point_table;
    const std::size_t point_size = table.size() / job.points.size();
    run.launch.points =
        run.points.assign(table.data() + batch.first_point * point_size, batch.points * point_size);
    if (const std::vector<double>& settings = run.leg->curve_settings; !settings.empty())
      run.launch.curves = run.curves.assign(settings.data(), settings.size());
  }
  if (job.ensemble) Replicas(batch_, launch_, *device_).start();
}

void BatchRunner::LegRun::fill(std::int64_t begin) {
  fill_page(leg->schedule, begin, page);
  page_cells = tables.assign(page.cells.data(), page.cells.size());
}

std::int64_t BatchRunner::LegRun::turn_to_page(std::int64_t step) {
  const std::int64_t own = step >> launch.coarsening;
  if (own < page.begin || own >= page.end) fill(own - own % leg->schedule.page_steps());
  return page.end << launch.coarsening;
}

void BatchRunner::LegRun::advance(std::int64_t from, std::int64_t to) {
  launch.begin = from >> launch.coarsening;
  launch.end = to >> launch.coarsening;
  for (std::size_t grid = 0; grid < leg->schedule.grids.size(); ++grid) {
    launch.tables[grid] = page_cells + page.cell_at(leg->schedule, grid, launch.begin);
  }
  leg->kernel->launch(launch);
}

void BatchRunner::advance(std::int64_t from, std::int64_t to) {
  for (std::size_t i = 0; i <= batch_.job->companions.size(); ++i) legs_[i].advance(from, to);
}

std::int64_t BatchRunner::advance_paths(std::int64_t from, std::int64_t to) {
  for (std::size_t i = 0; i <= batch_.job->companions.size(); ++i)
    to = std::min(to, legs_[i].turn_to_page(from));
  advance(from, to);
  return to;
}

std::int64_t BatchRunner::advance_particles(std::int64_t from, std::int64_t to) {
  const Replicas replicas(batch_, launch_, *device_);
  const kernel::ResampledSpan span = replicas.span_at(from);
  LegRun& run = legs_[0];
  to = std::min<std::int64_t>(to, span.end);
  // An older page would end within a unit, as those are counted from the resampling.
  if (from < run.page.begin || to > run.page.end) run.fill(from);
  to = std::min(to, run.page.end);
  const std::vector<kernel::u64> keys = replicas.keys(span);
  run.launch.keys = keys_.assign(keys.data(), keys.size());
  run.launch.follows_resampling = from == span.begin;
  run.advance(from, to);
  if (to == span.end) replicas.resample(span);
  return to;
}

std::int64_t BatchRunner::advance_span(std::int64_t from, const AfterSpan& after_span) {
  const std::int64_t unit = batch_.job->schedule.span_unit();
  const std::int64_t units =
      std::max<std::int64_t>(1, std::min(static_cast<std::int64_t>(span_), longest_span_) / unit);
  const auto started = std::chrono::steady_clock::now();
  const std::int64_t to = batch_.job->ensemble ? advance_particles(from, from + units * unit)
                                               : advance_paths(from, from + units * unit);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started;

  const auto steps = static_cast<double>(to - from);
  const double fitting = steps * span_seconds / std::max(took.count(), 1e-9);
  // A span that was cut short says little about a longer one, unless it was slow.
  span_ = std::min(fitting, std::max(span_, 8 * steps));
  after_span(steps * batch_.lanes());
  return to;
}

void BatchRunner::run(const Batch& batch, const AfterSpan& after_span) {
  begin(batch);
  for (std::int64_t step = 0; step < launch_.steps;) step = advance_span(step, after_span);
}

BatchState BatchRunner::state(std::int64_t step) {
  const std::size_t carried = batch_.job->carried * launch_.stride;
  BatchState saved{step, std::vector<double>(batch_.job->state_columns() * launch_.stride)};
  device_->download(saved.values.data(), launch_.carried, carried * sizeof(double));
  device_->download(saved.values.data() + carried, launch_.samples,
                    (saved.values.size() - carried) * sizeof(double));
  return saved;
}

std::int64_t BatchRunner::restore(BatchState state) {
  std::vector<double>& values = state.values;
  // The lanes of the padding are stepped too, and a solver should find a real state in them.
  for (std::size_t column = 0; column < values.size(); column += launch_.stride) {
    double* padding = values.data() + column + launch_.lanes;
    std::fill_n(padding, launch_.stride - launch_.lanes, padding[-1]);
  }
  const std::size_t carried = batch_.job->carried * launch_.stride;
  device_->upload(launch_.carried, values.data(), carried * sizeof(double));
  device_->upload(launch_.samples, values.data() + carried,
                  (values.size() - carried) * sizeof(double));
  return state.step;
}

BatchSummary BatchRunner::summarise() {
  const Job& job = *batch_.job;
  if (job.ensemble) return Replicas(batch_, launch_, *device_).summarise();
  const kernel::Samples samples{launch_.samples, launch_.stride, batch_.points, batch_.paths,
                                batch_.first_path / kernel::leaf_paths};
  BatchSummary summary;
  std::vector<u32> roots;
  for (u32 leaf = 0; leaf < samples.leaves();) {
    u32 size = 1;
    while (samples.is_subtree(leaf, 2 * size)) size *= 2;
    summary.subtrees.push_back({samples.first_leaf + leaf, size, leaf < samples.full_leaves()});
    roots.push_back(leaf);
    leaf += size;
  }
  Reducer& reducer = device_->reducer();
  if (!job.contrasts.empty())
    reducer.contrast(launch_.samples, launch_.stride, launch_.lanes, job.contrasts);
  summary.moments = reducer.reduce(samples, job.statistics, roots);
  const auto tally = [&](u32 begin, u32 end) {
    if (begin == end || job.tallies.empty()) return std::vector<Distribution>{};
    return reducer.tally(samples, begin, end, job.tallies);
  };
  const u32 in_full_leaves = samples.full_leaves() * kernel::leaf_paths;
  summary.of_full_leaves = tally(0, in_full_leaves);
  summary.of_short_leaf = tally(in_full_leaves, batch_.paths);
  return summary;
}

std::vector<double> BatchRunner::download(const double* columns, std::size_t count) {
  std::vector<double> values(count * launch_.stride);
  device_->download(values.data(), columns, values.size() * sizeof(double));
  return values;
}

std::vector<double> BatchRunner::samples() {
  return download(launch_.samples, batch_.job->columns);
}

std::optional<std::int64_t> BatchRunner::find_failure(const Batch& batch,
                                                      const AfterSpan& after_span) {
  begin(batch);
  const auto has_failed = [this] { return download(launch_.carried, 1)[0] == 0; };
  std::vector<double> before(batch.job->carried * launch_.stride);
  for (std::int64_t from = 0; from < launch_.steps;) {
    const std::int64_t to = advance_span(from, after_span);
    if (!has_failed()) {
      before = download(launch_.carried, batch.job->carried);
      from = to;
      continue;
    }
    const std::int64_t unit = batch.job->schedule.steps_per_row(0);
    std::int64_t sound = -1;
    std::int64_t failed = (to - from) / unit;
    while (failed - sound > 1) {
      const std::int64_t middle = (sound + failed) / 2;
      carried_.assign(before.data(), before.size());
      advance(from, from + middle * unit);
      (has_failed() ? failed : sound) = middle;
    }
    return from + failed * unit;
  }
  return std::nullopt;
}

}  // namespace stiction::backend
