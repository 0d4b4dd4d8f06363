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

  // The first fraction starts the clock, and so does one that is less than the last.
  void show(double fraction);
  void clear();

 private:
  bool is_enabled_;
  bool is_drawn_ = false;
  double first_fraction_ = 0;
  double last_fraction_ = 1;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace stiction::cli
