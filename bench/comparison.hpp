// stiction against a plain scalar loop that does the same work. A file of bench/ adds one with
//   BENCHMARK_CAPTURE(compare, name, Comparison{...})->Apply(in_rounds);
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <random>
#include <string>

#include "stiction/stiction.hpp"

namespace stiction::bench {

// The noise that a plain program would use.
class PlainNoise {
 public:
  double operator()() { return normal_(engine_); }

 private:
  std::mt19937_64 engine_{1};
  std::normal_distribution<double> normal_;
};

struct Comparison {
  std::string title;
  std::string study;       // as JSON; its steps and paths are set from below
  std::string observable;  // of the study, or the path to an estimate, as in temperature/kinetic
  int steps;

  // Integrates one path, and gives the observable.
  std::function<double(PlainNoise& noise, int steps)> plain_path;

  // The least ratio wanted with AVX-512, or 0 for none. It falls in proportion to the lanes.
  double target = 0;

  // Enough for the loop to take about a tenth of a second. stiction is given more.
  int plain_paths = 2000;

  Command command = Command::Run;
};

// The two sides take turns, and each one's best round counts. Their means must agree.
void compare(benchmark::State& state, const Comparison& comparison);

void in_rounds(benchmark::internal::Benchmark* benchmark);

}  // namespace stiction::bench
