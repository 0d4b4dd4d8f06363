#include "host/commands/identify/identify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "host/commands/identify/analysis.hpp"
#include "host/records/columns.hpp"
#include "host/records/record.hpp"
#include "host/support/files.hpp"
#include "host/support/hash.hpp"
#include "host/support/limits.hpp"

namespace stiction::commands {
namespace {

// `label` names the column in messages.
void require_fittable(const std::vector<double>& column, const Place& place,
                      const std::string& label) {
  if (column.size() < identification::fewest_loop_samples) {
    throw InputError(place, fmt::format("{} rows are too few to fit a model. Give at least {}.",
                                        column.size(), identification::fewest_loop_samples));
  }
  if (std::adjacent_find(column.begin(), column.end(), std::not_equal_to()) == column.end()) {
    throw InputError(
        place,
        fmt::format("{} never changes, so nothing can be fitted to it. Choose another.", label));
  }
}

MeasuredLoop read_loop(const records::TableLayout& layout, const LoopColumns& names) {
  std::vector<std::size_t> columns{find_column(layout, names.x), find_column(layout, names.force)};
  for (const std::string& optional : {names.v, names.t}) {
    if (!optional.empty()) columns.push_back(find_column(layout, optional));
  }
  for (const std::size_t column : columns) {
    if (std::count(columns.begin(), columns.end(), column) == 1) continue;
    throw InputError(
        layout.body.file(),
        fmt::format("column {} is given twice. Give each of `x`, `force`, `v` and `t` its own.",
                    column_label(layout, column)));
  }
  auto read =
      read_columns(layout, columns, names.t.empty() ? std::nullopt : std::optional(columns.back()));
  for (std::size_t i = 0; i < read.size(); ++i) {
    require_fittable(read[i], layout.body.file(), "column " + column_label(layout, columns[i]));
  }
  MeasuredLoop loop{std::move(read[0]), std::move(read[1])};
  if (!names.v.empty()) loop.v = std::move(read[2]);
  if (!names.t.empty()) loop.t = std::move(read.back());
  return loop;
}

void require_column(const std::vector<double>& column, std::size_t samples, const char* name) {
  const Place place{.option = name};
  if (column.size() != samples) {
    throw InputError(place,
                     fmt::format("there are {} values, and {} of `x`. Give one for each sample.",
                                 column.size(), samples));
  }
  const auto gap = std::find_if_not(column.begin(), column.end(),
                                    [](double value) { return std::isfinite(value); });
  if (gap != column.end()) {
    throw InputError(
        place, fmt::format("sample {}, counted from 0, is not finite. Remove it, or fill the gap.",
                           gap - column.begin()));
  }
  require_fittable(column, place, "this");
}

result::Result fit_model(RecordTask& task, MeasuredLoop loop, const result::Json& settings) {
  task.finish_reading();
  const std::size_t samples = loop.x.size();
  const bool has_damping = !loop.v.empty() || !loop.t.empty();
  const identification::Identified found = identification::fit_loop(std::move(loop), task.poll());
  warn_of_fit(found, task.diagnostics());
  result::Entries entries;
  entries.push_back(analyse_fit(found, samples, has_damping));
  return task.finish("identify", settings, std::move(entries));
}

}  // namespace

Definition define_identify() { return {"identify", {}, identify_views()}; }

result::Result identify_file(RecordTask task, const LoopColumns& names) {
  std::string bytes = read_file(task.file(), limits::record_bytes);
  const records::TableLayout layout = find_layout(records::Lines(bytes, task.file()));
  MeasuredLoop loop = read_loop(layout, names);
  task.diagnostics().add_all(layout.diagnostics);
  result::Json used{{"hash", content_hash(bytes)}, {"x", names.x}, {"force", names.force}};
  if (!names.v.empty()) used["v"] = names.v;
  if (!names.t.empty()) used["t"] = names.t;
  std::string().swap(bytes);  // up to a gigabyte, which the fit does not need
  return fit_model(task, std::move(loop), used);
}

result::Result identify_samples(RecordTask task, MeasuredLoop loop) {
  const std::size_t samples = loop.x.size();
  if (samples > limits::record_rows) {
    throw InputError({.option = "x"},
                     fmt::format("there are more samples than the limit of {}. Give fewer.",
                                 limits::record_rows));
  }
  require_column(loop.x, samples, "x");
  require_column(loop.force, samples, "force");
  if (!loop.v.empty()) require_column(loop.v, samples, "v");
  if (!loop.t.empty()) records::require_sound_series({loop.t, loop.x}, {.option = "t"});
  const result::Json used{{"hash", columns_hash({loop.x, loop.force, loop.v, loop.t})}};
  return fit_model(task, std::move(loop), used);
}

}  // namespace stiction::commands
