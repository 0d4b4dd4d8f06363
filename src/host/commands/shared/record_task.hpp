// What the commands that work on a record, and run no paths, do alike.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "host/result/result.hpp"
#include "host/support/diagnostics.hpp"

namespace stiction::commands {

class RecordTask {
 public:
  // `file` is empty for samples in memory. `poll` is called now and then, and may throw.
  RecordTask(std::string file, Diagnostics diagnostics, std::function<void()> poll);

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
  [[nodiscard]] const std::function<void()>& poll() const { return poll_; }

  void finish_reading() { read_ = Clock::now(); }

  // Throws InputError if a number of an entry has overflowed.
  [[nodiscard]] result::Result finish(const char* command, const result::Json& settings,
                                      result::Entries entries) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string file_;
  Diagnostics diagnostics_;
  std::function<void()> poll_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point read_ = started_;
};

}  // namespace stiction::commands
