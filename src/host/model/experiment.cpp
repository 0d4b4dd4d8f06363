#include "host/model/experiment.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "host/support/hash.hpp"
#include "kernels/noise/stream.hpp"

namespace stiction::model {

Grid Variant::finest_grid() const {
  return convergence ? convergence->grids(timing.grid).back() : timing.grid;
}

bool Variant::misses_forcing(std::size_t point) const {
  return std::binary_search(points_missing_forcing.begin(), points_missing_forcing.end(), point);
}

const Convergence& Variant::coupled_grids() const {
  if (!convergence) throw std::logic_error("the command has coupled no grids");
  return *convergence;
}

std::string Experiment::where(std::size_t point) const {
  return sweep.axes().empty() ? "" : " (at " + sweep.label(point) + ")";
}

std::string Experiment::where_entry(std::size_t point) const {
  const std::string label = sweep.label(point, false);
  return label.empty() ? "" : " (at " + label + ")";
}

// The Gaussian source had its keys before there were others.
std::vector<kernel::u64> Experiment::stream_keys(const Model& model) const {
  const bool is_gaussian = increments == Increments::Gaussian;
  const std::string source = noise_source(increments).name;
  std::vector<kernel::u64> keys{is_gaussian ? seed : seeded_hash(seed, source)};
  for (const std::string& stream : model.symbols.draws) keys.push_back(stream_key(seed, stream));
  for (const Filter& filter : model.dynamics.filters) {
    keys.push_back(is_gaussian ? stream_key(seed, filter.stream)
                               : seeded_hash(seed, source + " " + filter.stream));
  }
  if (model.further_variates() > 0)
    keys.insert(keys.end(), {seeded_hash(seed, "areas"), seeded_hash(seed, "signs")});
  if (model.bridge) {
    for (const Excursion& excursion : model.bridge->excursions)
      keys.push_back(seeded_hash(seed, "excursion " + excursion.stream));
  }
  for (const Event& event : model.dynamics.events)
    keys.push_back(seeded_hash(seed, "event " + event.stream));
  return keys;
}

double Experiment::draw(const std::string& stream, bool is_uniform, std::size_t point,
                        std::uint64_t path) const {
  const kernel::u64 identity = kernel::path_identity(path, noise_point(point));
  std::array<float, 3> parts{};
  kernel::Stream<float>(stream_key(seed, stream))
      .draw(static_cast<kernel::u32>(identity), static_cast<kernel::u32>(identity >> 32U),
            parts.data());
  return is_uniform ? double{parts[1]} + double{parts[2]} : double{parts[0]};
}

}  // namespace stiction::model
