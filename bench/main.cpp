// stiction_bench [--cuda] [Google Benchmark's options, such as --benchmark_filter=coulomb]
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "host/support/files.hpp"
#include "measure.hpp"

int main(int count, char** arguments) try {
  using namespace stiction;
  const auto is_cuda = [](std::string_view argument) { return argument == "--cuda"; };
  const auto others =
      static_cast<int>(std::remove_if(arguments, arguments + count, is_cuda) - arguments);
  if (others < count) {
    bench::options().backend = Backend::Cuda;
    const std::string visible = environment("CUDA_VISIBLE_DEVICES");
    ::setenv("CUDA_VISIBLE_DEVICES",
             visible.empty() ? "0" : visible.substr(0, visible.find(',')).c_str(), 1);
  }
  count = others;
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments)) return 2;

  // A benchmark for one kind of device says so in its name. A cluster's take minutes, and run only
  // when asked for.
  const std::string filter = benchmark::GetBenchmarkFilter();
  benchmark::RunSpecifiedBenchmarks(!filter.empty()   ? filter
                                    : bench::on_gpu() ? "-cpu_only|^cluster_"
                                                      : "-gpu_only|^cluster_");
  fmt::print("\n{}\nstiction ran on {}.\n", devices().text,
             bench::on_gpu() ? "the first GPU" : "the CPU, and was timed on one core");
  return bench::print_findings() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "stiction_bench: %s\n", error.what());
  return 1;
}
