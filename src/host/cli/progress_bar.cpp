#include "host/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace stiction::cli {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return seconds < 172800 ? fmt::format("{:.1f} h", seconds / 3600)
                          : fmt::format("{:.3g} days", seconds / 86400);
}

}  // namespace

ProgressBar::ProgressBar(bool is_wanted) : is_enabled_(is_wanted && ::isatty(STDERR_FILENO) == 1) {}

void ProgressBar::show(double fraction) {
  constexpr std::size_t width = 30;
  const auto now = std::chrono::steady_clock::now();
  if (fraction < last_fraction_) {
    started_ = now;
    first_fraction_ = fraction;
  }
  last_fraction_ = fraction;
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  if (!is_enabled_ || elapsed < 0.3 || fraction == 1 || fraction == first_fraction_) return clear();
  const auto filled = static_cast<std::size_t>(fraction * width);
  const std::string line =
      fmt::format("\r[{}{}] {:3.0f}%  {} left\x1b[K", std::string(filled, '#'),
                  std::string(width - filled, '.'), std::floor(100 * fraction),
                  duration_text(elapsed * (1 - fraction) / (fraction - first_fraction_)));
  std::fputs(line.c_str(), stderr);
  is_drawn_ = true;
}

void ProgressBar::clear() {
  if (is_drawn_) std::fputs("\r\x1b[K", stderr);
  is_drawn_ = false;
}

}  // namespace stiction::cli
