#include "measure.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <limits>
#include <vector>

namespace stiction::bench {
namespace {

std::vector<Finding>& findings() {
  static std::vector<Finding> all;
  return all;
}

}  // namespace

Options& options() {
  static Options chosen{.backend = Backend::Cpu, .threads = 1, .audit = false};
  return chosen;
}

bool on_gpu() { return options().backend == Backend::Cuda; }

// The build, like the GPU bundle, puts it one folder above this program.
std::filesystem::path program() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../stiction";
}

double processor_seconds(const std::function<void()>& work) {
  const std::clock_t started = std::clock();
  work();
  return static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
}

Timed timed(Command command, const Study& study) {
  const std::clock_t started = std::clock();
  const Result result = perform(command, study, options());
  const double seconds = static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
  return {result, on_gpu() ? result.number("/execution/seconds/integrate").value_or(0) : seconds};
}

Costs least_times(const Study& with, const Study& without, const std::function<bool()>& goes_on) {
  const auto turn = [&] {
    return Costs{timed(Command::Run, with).seconds, timed(Command::Run, without).seconds};
  };
  Costs least = turn();
  while (goes_on()) {
    const Costs next = turn();
    least = {std::min(least.with, next.with), std::min(least.without, next.without)};
  }
  return least;
}

double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kilobytes = std::numeric_limits<double>::quiet_NaN();
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return kilobytes * 1024e-6;
}

void forget_peak() {
  constexpr int reset_peak = 5;
  ::malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << reset_peak;
}

void report(Finding finding) { findings().push_back(std::move(finding)); }

bool print_findings() {
  constexpr std::array words{"not judged here", "met", "MISSED", "WRONG ANSWER"};
  bool is_right = true;
  fmt::print("\n| What | Measured | Aim |\n|---|---|---|\n");
  for (const auto& [what, measured, target, verdict] : findings()) {
    const std::string judged =
        fmt::format("{}: {}", target, words.at(static_cast<std::size_t>(verdict)));
    fmt::print("| {} | {} | {} |\n", what, measured, target.empty() ? "" : judged);
    is_right = is_right && verdict != Verdict::Wrong;
  }
  return is_right;
}

}  // namespace stiction::bench
