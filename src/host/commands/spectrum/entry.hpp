// The response spectrum of a record, or the mean one at a sweep point.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "host/records/measures.hpp"
#include "host/result/result.hpp"

namespace stiction::commands {

// Each is the one before times the angular frequency.
inline constexpr std::array<const char*, 3> ordinate_names{"displacement", "pseudo_velocity",
                                                           "pseudo_acceleration"};

struct SpectrumEntry final : result::Entry {
  // By period.
  struct Ordinate {
    std::vector<double> values;
    std::vector<double> errors;  // only of an ensemble
  };

  bool is_ensemble = false;  // a record has no paths, and so no errors
  std::int64_t points = 0;   // of the ground motion
  double damping = stats::none;
  stats::Estimate peak_ground;
  std::vector<double> periods;
  std::array<Ordinate, ordinate_names.size()> ordinates;
  std::optional<records::Measures> measures;  // of one record
  std::vector<double> yield_acceleration;     // by period, at a constant ductility
  std::vector<double> inelastic_displacement;

  void set_periods(std::vector<double> all);
  // Sets the ordinates that follow from a peak displacement.
  void set_peak(std::size_t period, stats::Estimate displacement);

  void describe(result::Fields& fields) override;
};

}  // namespace stiction::commands
