// The commands that work on a record, and run no paths.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <optional>

#include "host/analysis/identification.hpp"
#include "host/analysis/response_spectrum.hpp"
#include "host/io/cautions.hpp"
#include "host/io/identify_json.hpp"
#include "host/io/records/columns.hpp"
#include "host/io/records/record.hpp"
#include "host/io/spectrum_json.hpp"
#include "host/library/internals.hpp"
#include "host/model/periods.hpp"
#include "host/support/files.hpp"
#include "host/support/hash.hpp"
#include "host/support/limits.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr double shortest_period = 1e-12;
constexpr double longest_period = 1e12;

// What the two commands do alike, from their start to their result file.
class RecordCommand {
 public:
  RecordCommand(const fs::path& file, const Options& options)
      : file_(file), options_(options), warnings_(options) {}

  [[nodiscard]] std::function<void()> poll() const {
    return [this] {
      if (options_.interrupt != nullptr && *options_.interrupt) throw Interrupted();
    };
  }

  void warn(const std::vector<std::string>& all) {
    for (const std::string& warning : all) warnings_.add(warning);
  }

  void finish_reading() { read_ = Clock::now(); }

  [[nodiscard]] Result result(const char* command, const io::Json& settings,
                              const io::Json& entry) const {
    require_finite(entry);
    io::Json record{{"file", file_.string()}};
    record.update(settings);
    using Seconds = std::chrono::duration<double>;
    return Internals::result({{"format", model::result_format},
                              {"version", version()},
                              {"command", command},
                              {"record", record},
                              {"results", io::Json::array({entry})},
                              {"warnings", warnings_.all()},
                              {"execution",
                               {{"backend", "cpu"},
                                {"threads", 1},
                                {"seconds",
                                 {{"read", Seconds(read_ - started_).count()},
                                  {"analyse", Seconds(Clock::now() - read_).count()}}}}}},
                             std::vector{fs::absolute(file_)});
  }

 private:
  void require_finite(const io::Json& value) const {
    if (value.is_null()) {
      throw InputError(fmt::format(
          "{}: the result overflows. Use units, or a scale, that bring the values nearer to 1.",
          file_.string()));
    }
    if (!value.is_structured()) return;
    for (const io::Json& part : value) require_finite(part);
  }

  const fs::path& file_;
  const Options& options_;
  Warnings warnings_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point read_ = started_;
};

void require_possible(const SpectrumSettings& settings) {
  if (settings.periods.size() > limits::periods) {
    throw InputError(fmt::format("--periods: {} periods are more than the limit of {}. Give fewer.",
                                 settings.periods.size(), limits::periods));
  }
  for (const double period : settings.periods) {
    if (period >= shortest_period && period <= longest_period) continue;
    throw InputError(fmt::format(
        "--periods: {} is not a possible period. Give positive ones, from {:g} to {:g}.{}", period,
        shortest_period, longest_period,
        period == 0 ? " The value at period 0 is the result's peak_ground." : ""));
  }
  if (!(settings.damping >= 0 && settings.damping < 1)) {
    throw InputError(fmt::format(
        "--damping: {} is not a possible damping ratio. Give one from 0 to below 1, such as 0.05 "
        "for 5%.",
        settings.damping));
  }
  if (!std::isfinite(settings.scale) || settings.scale == 0) {
    throw InputError(fmt::format(
        "--scale: {} is not a possible factor. Give a finite one other than 0, such as 9.81.",
        settings.scale));
  }
}

struct LoopFile {
  analysis::Loop loop;
  std::string hash;
  std::vector<std::string> warnings;
};

LoopFile read_loop(const fs::path& file, const LoopColumns& names) {
  const std::string name = file.string();
  const std::string bytes = read_file(file, limits::record_bytes);
  const io::TableLayout layout = io::find_layout(io::Lines(bytes, name));
  const auto refuse = [&](const std::string& cause) {
    throw InputError(layout.body.about_file(cause));
  };

  std::vector<std::size_t> columns{io::find_column(layout, names.x),
                                   io::find_column(layout, names.force)};
  for (const std::string& optional : {names.v, names.t}) {
    if (!optional.empty()) columns.push_back(io::find_column(layout, optional));
  }
  for (const std::size_t column : columns) {
    if (std::count(columns.begin(), columns.end(), column) == 1) continue;
    refuse(fmt::format("column {} is given twice. Give each of --x, --force, --v and --t its own.",
                       io::column_label(layout, column)));
  }
  auto read = io::read_columns(layout, columns,
                               names.t.empty() ? std::nullopt : std::optional(columns.back()));
  if (read[0].size() < analysis::fewest_loop_samples) {
    refuse(fmt::format("{} rows are too few to fit a model. Give at least {}.", read[0].size(),
                       analysis::fewest_loop_samples));
  }
  for (std::size_t i = 0; i < read.size(); ++i) {
    if (std::adjacent_find(read[i].begin(), read[i].end(), std::not_equal_to()) == read[i].end()) {
      refuse(fmt::format("column {} never changes, so nothing can be fitted to it. Choose another.",
                         io::column_label(layout, columns[i])));
    }
  }
  analysis::Loop loop{std::move(read[0]), std::move(read[1])};
  if (!names.v.empty()) loop.v = std::move(read[2]);
  if (!names.t.empty()) loop.t = std::move(read.back());
  return {std::move(loop), content_hash(bytes), layout.warnings};
}

}  // namespace

Result record_spectrum(const fs::path& record, const SpectrumSettings& settings,
                       const Options& options) {
  require_possible(settings);
  RecordCommand command(record, options);
  const io::Record ground = io::read_record(record, settings.column);
  io::require_acceleration(ground, record);
  command.warn(ground.warnings);
  command.finish_reading();

  const std::vector<double> periods =
      settings.periods.empty() ? model::default_periods() : settings.periods;
  const std::vector<double> peaks = analysis::pseudo_accelerations(
      ground.times, ground.values, periods, settings.damping, command.poll());
  io::Json used{{"hash", ground.hash},
                {"periods", periods},
                {"damping", settings.damping},
                {"scale", settings.scale}};
  used["spacing"] =
      (ground.times.back() - ground.times.front()) / static_cast<double>(ground.times.size() - 1);
  if (ground.is_in_g) used["unit"] = "g";
  if (!settings.column.empty()) used["column"] = settings.column;
  return command.result(
      "spectrum", used,
      io::record_spectrum_entry(periods, peaks, ground.values, settings.damping, settings.scale));
}

Result identify(const fs::path& record, const LoopColumns& columns, const Options& options) {
  RecordCommand command(record, options);
  LoopFile file = read_loop(record, columns);
  command.warn(file.warnings);
  command.finish_reading();

  const std::size_t samples = file.loop.x.size();
  const analysis::Identified found = analysis::identify_loop(std::move(file.loop), command.poll());
  command.warn(io::cautions(found));
  io::Json used{{"hash", file.hash}, {"x", columns.x}, {"force", columns.force}};
  if (!columns.v.empty()) used["v"] = columns.v;
  if (!columns.t.empty()) used["t"] = columns.t;
  return command.result(
      "identify", used,
      io::identify_entry(found, samples, !columns.v.empty() || !columns.t.empty()));
}

}  // namespace stiction
