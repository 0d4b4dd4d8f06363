// All that a study asks to be run: a model for each sweep point, and how its paths are sampled.
#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/model/builder.hpp"
#include "host/model/convergence.hpp"
#include "host/model/sweep.hpp"

namespace stiction::model {

// The sweep points that share a model's structure, a scheme and a grid, and so can share a batch.
struct Variant {
  Model model;
  Timing timing;
  std::optional<Convergence> convergence;
  std::any command_data;  // what the command that read it keeps for its analysis
  std::vector<std::size_t> points;
  std::set<std::string> idle_keys;                  // the swept parameters that nothing in it uses
  std::vector<std::size_t> points_missing_forcing;  // in rising order

  [[nodiscard]] Grid finest_grid() const;

  // Whether a pulse falls between the finest grid's points, at this point of the sweep.
  [[nodiscard]] bool misses_forcing(std::size_t point) const;

  // For a command that has coupled its grids.
  [[nodiscard]] const Convergence& coupled_grids() const;
};

struct Experiment {
  Sweep sweep;
  std::uint64_t paths = 1;
  std::uint64_t seed = 0;
  Precision precision = Precision::Double;
  Increments increments = Increments::Gaussian;
  bool has_bridge = false;
  std::size_t replicates = 0;  // of Sobol points; 0 for random sampling
  bool independent_noise = false;
  bool is_audited = true;
  std::uint64_t ample_pilot_paths = 65'536;  // a small run's pilot takes no more
  std::vector<Variant> variants = {};

  // The point's number in the noise's counter.
  [[nodiscard]] std::uint64_t noise_point(std::size_t point) const {
    if (sweep.is_pooled()) return 1 + (independent_noise ? point : sweep.member_of(point));
    return independent_noise ? 1 + sweep.entry_of(point) : 0;
  }

  // " (at a = 1, b = 2)", to end a message with; "" without a sweep.
  [[nodiscard]] std::string where(std::size_t point) const;
  // The same, without the pooled keys.
  [[nodiscard]] std::string where_entry(std::size_t point) const;

  // As Launch::keys. A seed keeps its noise, so none of them may ever change.
  [[nodiscard]] std::vector<kernel::u64> stream_keys(const Model& model) const;

  // What a path draws from a named stream.
  [[nodiscard]] double draw(const std::string& stream, bool is_uniform, std::size_t point,
                            std::uint64_t path) const;
};

}  // namespace stiction::model
