// The commands that work on a record.
#include "host/api/internals.hpp"
#include "host/commands/identify/identify.hpp"
#include "host/commands/spectrum/of_record.hpp"

namespace stiction {
namespace {

commands::RecordTask task_for(const std::filesystem::path& record, const Options& options) {
  return {record.string(), diagnostics_for(options), [interrupt = options.interrupt] {
            if (interrupt != nullptr && *interrupt) throw Interrupted();
          }};
}

}  // namespace

Result record_spectrum(const std::filesystem::path& record, const SpectrumSettings& settings,
                       const Options& options) {
  result::Result result = commands::spectrum_of_files(task_for(record, options), {}, settings);
  return Internals::wrap(std::move(result), {std::filesystem::absolute(record)});
}

Result identify(const std::filesystem::path& record, const LoopColumns& columns,
                const Options& options) {
  result::Result result = commands::identify_file(task_for(record, options), columns);
  return Internals::wrap(std::move(result), {std::filesystem::absolute(record)});
}

Result response_spectrum(const TimeSeries& ground, const SpectrumSettings& settings,
                         const Options& options) {
  return Internals::wrap(commands::spectrum_of_samples(task_for({}, options), {&ground}, settings));
}

Result rotd_spectrum(const std::filesystem::path& first, const std::filesystem::path& second,
                     const SpectrumSettings& settings, const Options& options) {
  return Internals::wrap(commands::spectrum_of_files(task_for(first, options), second, settings),
                         {std::filesystem::absolute(first), std::filesystem::absolute(second)});
}

Result rotd_response_spectrum(const TimeSeries& first, const TimeSeries& second,
                              const SpectrumSettings& settings, const Options& options) {
  return Internals::wrap(
      commands::spectrum_of_samples(task_for({}, options), {&first, &second}, settings));
}

Result identify_loop(MeasuredLoop loop, const Options& options) {
  return Internals::wrap(commands::identify_samples(task_for({}, options), std::move(loop)));
}

}  // namespace stiction
