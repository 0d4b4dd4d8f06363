// A checked study.
#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/model/convergence.hpp"
#include "host/model/model.hpp"
#include "host/model/sweep.hpp"
#include "host/model/timing.hpp"
#include "host/support/diagnostics.hpp"

namespace stiction::model {

inline constexpr int result_format = 1;

// Why a result of another format cannot be read.
std::string unknown_format(std::string_view format);

// Past this, the rounding of single precision can add up to a part in a thousand.
inline constexpr std::int64_t most_steps_in_single = 1 << 15;

// The sweep points that share a model's shape, a scheme and a grid, and so can share a batch.
struct Variant {
  Model model;
  Timing timing;
  std::optional<Convergence> convergence;
  std::any command_data;  // what the command that read it keeps for its analysis
  std::vector<std::size_t> points;
  std::set<std::string> idle_keys;  // the swept parameters that nothing in it uses

  // For a command that has coupled its grids.
  [[nodiscard]] const Convergence& coupled_grids() const;
};

struct InputFile {
  std::string file;  // as the study names it
  std::string path;
  std::string hash;
};

inline constexpr std::size_t most_diagnostics = 20;

// It refers to its document, which must outlive it.
struct Study {
  Field source;
  Sweep sweep;
  std::uint64_t paths = 1;
  std::uint64_t seed = 0;
  Precision precision = Precision::Double;
  Increments increments = Increments::Gaussian;
  bool independent_noise = false;
  std::vector<Variant> variants = {};
  Diagnostics diagnostics{{}, most_diagnostics};
  std::vector<InputFile> input_files = {};

  // The point's number in the noise's counter.
  [[nodiscard]] std::uint64_t noise_point(std::size_t point) const {
    if (sweep.is_pooled()) return 1 + (independent_noise ? point : sweep.member_of(point));
    return independent_noise ? 1 + sweep.entry_of(point) : 0;
  }

  // " (at a = 1, b = 2)", to end a message with; "" without a sweep.
  [[nodiscard]] std::string where(std::size_t point) const;
};

// A variant's parameters at one sweep point after another.
class PointParameters {
 public:
  PointParameters(const Sweep& sweep, const Model& model);

  // Valid until the next call.
  std::span<double> at(std::size_t point);

 private:
  std::vector<double> values_;
  std::vector<std::pair<std::size_t, const Axis*>> swept_;
};

// What to say on catching expr::GraphTooLarge.
[[noreturn]] void refuse_large_graph(const Field& root);

}  // namespace stiction::model
