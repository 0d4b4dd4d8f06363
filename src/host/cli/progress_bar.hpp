#pragma once

#include <chrono>

namespace stiction::cli {

// One line on standard error, if that is a terminal. A short run never shows it.
class ProgressBar {
 public:
  explicit ProgressBar(bool is_wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  // A fraction of 0 starts the clock.
  void show(double fraction);
  void clear();

 private:
  bool is_enabled_;
  bool is_drawn_ = false;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace stiction::cli
