// Reading a record takes time in proportion to its size.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <string>

#include "host/records/record.hpp"
#include "measure.hpp"

namespace stiction::bench {
namespace {

double nanoseconds_a_row(std::size_t rows) {
  std::string table = "time,acceleration\n";
  for (std::size_t i = 0; i < rows; ++i) {
    const double time = 0.005 * static_cast<double>(i);
    fmt::format_to(std::back_inserter(table), "{:.3f},{:.6e}\n", time, std::sin(time));
  }
  const double seconds = processor_seconds(
      [&] { benchmark::DoNotOptimize(records::parse_record(table, "table.csv")); });
  return 1e9 * seconds / static_cast<double>(rows);
}

// No larger, as the memory benchmarks see the peak of this whole process.
void read_table(benchmark::State& state) {
  while (state.KeepRunning()) {
    const double few = nanoseconds_a_row(100'000);
    const double many = nanoseconds_a_row(1'000'000);
    report({"reading a table of 1e5 and of 1e6 rows",
            fmt::format("{:.0f} and {:.0f} ns a row", few, many),
            "no more than twice the cost a row", met_if(many <= 2 * few)});
  }
}
BENCHMARK(read_table)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stiction::bench
