#include "host/model/sobol.hpp"

#include <algorithm>
#include <bit>
#include <boost/random/sobol.hpp>
#include <cmath>

#include "host/support/hash.hpp"
#include "kernels/noise/sobol.hpp"

namespace stiction::model {
namespace {

namespace layout = kernel::sobol_table;
using kernel::u32;
using kernel::u64;

constexpr std::size_t most_dimensions = 1024;

std::size_t sobol_draws(const Model& model) {
  return model.symbols.draws.size() - model.symbols.hidden_draws;
}

// From Joe and Kuo's primitive polynomial and first values, by Sobol's recurrence.
void append_directions(std::size_t dimension, int bits, std::vector<u64>& table) {
  using JoeKuo = boost::random::default_sobol_table;
  const u32 polynomial = dimension == 0 ? 1 : JoeKuo::polynomial(dimension - 1);
  const auto degree = static_cast<std::size_t>(std::bit_width(polynomial) - 1);
  std::vector<u32> numbers;
  table.push_back(dimension);
  for (std::size_t k = 0; k < static_cast<std::size_t>(bits); ++k) {
    u32 own = dimension == 0 ? 1
              : k < degree   ? JoeKuo::minit(dimension - 1, k)
                             : numbers[k - degree];
    for (std::size_t back = 1; k >= degree && back <= degree; ++back)
      own ^= ((polynomial >> (degree - back)) & 1U) * (numbers[k - back] << back);
    numbers.push_back(own);
    table.push_back(kernel::reversed_bits(own << (31 - k)));
  }
}

u64 packed(double share, double spread) {
  return std::bit_cast<u32>(static_cast<float>(share)) |
         u64{std::bit_cast<u32>(static_cast<float>(spread))} << 32U;
}

}  // namespace

int knot_depth(const Model& model) {
  int depth = layout::most_depth;
  while (depth > 0 && sobol_draws(model) + (model.symbols.noises.size() << depth) > most_dimensions)
    --depth;
  return depth;
}

std::vector<std::int64_t> knots_of(const Model& model, const Grid& grid) {
  if (model.symbols.noises.empty()) return {};
  const auto count = static_cast<std::int64_t>(
      std::min(u64{1} << knot_depth(model), std::bit_floor(static_cast<u64>(grid.steps()))));
  std::vector<std::int64_t> knots;
  for (std::int64_t j = 0; j <= count; ++j) knots.push_back(j * grid.steps() / count);
  return knots;
}

std::vector<u64> sobol_table(const Experiment& experiment, const Model& model, const Grid& grid) {
  const std::vector<std::int64_t> knots = knots_of(model, grid);
  const std::size_t intervals = knots.empty() ? 1 : knots.size() - 1;
  const auto bits =
      static_cast<int>(std::bit_width((experiment.paths - 1) / experiment.replicates));
  std::vector<u64> table(layout::header);
  table[layout::key] = seeded_hash(experiment.seed, "sobol");
  table[layout::replicates] = experiment.replicates;
  table[layout::index_bits] = static_cast<u64>(bits);
  table[layout::depth] = static_cast<u64>(std::countr_zero(intervals));
  table[layout::nodes] = packed(0, std::sqrt(grid.end() - grid.start()));
  for (std::size_t node = 1; node < intervals; ++node) {
    const std::size_t size = intervals / std::bit_floor(node);
    const std::size_t first = node * size - intervals;
    const double middle = grid.time(knots[first + size / 2]);
    const double left = middle - grid.time(knots[first]);
    const double right = grid.time(knots[first + size]) - middle;
    table[layout::nodes + node] =
        packed(left / (left + right), std::sqrt(left * right / (left + right)));
  }

  const std::span<const std::string> names(model.symbols.draws.data(), sobol_draws(model));
  for (const std::string& name : names) {
    const auto before =
        std::ranges::count_if(names, [&](const auto& other) { return other < name; });
    append_directions(static_cast<std::size_t>(before), bits, table);
  }
  for (std::size_t k = 0; k < intervals * model.symbols.noises.size(); ++k)
    append_directions(names.size() + k, bits, table);
  return table;
}

}  // namespace stiction::model
