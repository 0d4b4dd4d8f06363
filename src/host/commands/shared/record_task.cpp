#include "host/commands/shared/record_task.hpp"

#include <utility>

#include "host/result/arrays.hpp"
#include "host/support/version.hpp"
#include "stiction/error.hpp"

namespace stiction::commands {

RecordTask::RecordTask(std::string file, Diagnostics diagnostics, std::function<void()> poll)
    : file_(std::move(file)), diagnostics_(std::move(diagnostics)), poll_(std::move(poll)) {}

result::Result RecordTask::finish(const char* command, const result::Json& settings,
                                  result::Entries entries) const {
  if (!std::ranges::all_of(entries, [](const auto& own) { return result::is_finite(*own); })) {
    throw InputError(
        {.file = file_},
        "the result overflows. Use units, or a scale, that bring the values nearer to 1.");
  }
  result::Result result{command, std::string(program_version())};
  result.record = result::Json::object();
  if (!file_.empty()) result.record["file"] = file_;
  result.record.update(settings);
  result.entries = std::move(entries);
  result.diagnostics = diagnostics_.all();
  using Seconds = std::chrono::duration<double>;
  result.execution.seconds = {.read = Seconds(read_ - started_).count(),
                              .analyse = Seconds(Clock::now() - read_).count()};
  return result;
}

}  // namespace stiction::commands
