// What the benchmarks share: where stiction runs, how it is timed, and the closing table.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "stiction/stiction.hpp"

namespace stiction::bench {

// One core, or the GPU with --cuda. main sets it.
Options& options();
bool on_gpu();

// The command-line program.
std::filesystem::path program();

double processor_seconds(const std::function<void()>& work);

struct Timed {
  Result result;
  double seconds;
};

// On the CPU, the processor time of the whole call, which other programs disturb little. On a GPU,
// the wall time of the integration.
Timed timed(Command command, const Study& study);

struct Costs {
  double with;
  double without;
};

// The least times of two runs, which take turns while `goes_on`, after one turn to compile them.
Costs least_times(const Study& with, const Study& without, const std::function<bool()>& goes_on);

// Of this whole process, since the last forget_peak().
double peak_megabytes();
void forget_peak();

enum class Verdict { None, Met, Missed, Wrong };

struct Finding {
  std::string what;
  std::string measured;
  std::string target = {};
  Verdict verdict = Verdict::None;
};

inline Verdict met_if(bool is_met) { return is_met ? Verdict::Met : Verdict::Missed; }

void report(Finding finding);

// False if an answer was wrong. A missed target is only shown, as the machine may have been busy.
bool print_findings();

}  // namespace stiction::bench
