#include "host/commands/spectrum/entry.hpp"

#include <numbers>
#include <utility>

namespace stiction::commands {

void SpectrumEntry::set_periods(std::vector<double> all) {
  periods = std::move(all);
  for (Ordinate& ordinate : ordinates) {
    ordinate.values.resize(periods.size());
    ordinate.errors.resize(is_ensemble ? periods.size() : 0);
  }
}

void SpectrumEntry::set_peak(std::size_t period, stats::Estimate displacement) {
  double factor = 1;
  for (Ordinate& ordinate : ordinates) {
    ordinate.values[period] = factor * displacement.value;
    if (is_ensemble) ordinate.errors[period] = factor * displacement.standard_error;
    factor *= 2 * std::numbers::pi / periods[period];
  }
}

void SpectrumEntry::describe(result::Fields& fields) {
  // Only a reader may write, as several threads may be showing the result.
  if (fields.has("paths", is_ensemble) && !is_ensemble) is_ensemble = true;
  if (is_ensemble) {
    fields.field("paths", paths);
    fields.field("failed", failed);
    fields.field("points", points);
  }
  fields.field("damping", damping);
  if (is_ensemble) {
    fields.field("peak_ground", peak_ground.value);
    fields.field("peak_ground_stderr", peak_ground.standard_error);
  }
  fields.field("periods", "period", periods);
  for (std::size_t i = 0; i < ordinates.size(); ++i) {
    const std::string name = ordinate_names.at(i);
    fields.field(name, "period", ordinates.at(i).values);
    if (is_ensemble) fields.field(name + "_stderr", "period", ordinates.at(i).errors);
  }
  if (!is_ensemble) {
    fields.field("peak_ground", peak_ground.value);
    fields.field("points", points);
  }
  if (fields.has("yield_acceleration", !yield_acceleration.empty())) {
    fields.field("yield_acceleration", "period", yield_acceleration);
    fields.field("inelastic_displacement", "period", inelastic_displacement);
  }
  if (!fields.has("measures", measures.has_value())) return;
  records::Measures& own = measures ? *measures : measures.emplace();
  fields.group("measures", [&] {
    fields.field("peak_velocity", own.peak_velocity);
    fields.field("cav", own.cav);
    fields.field("duration_5_95", own.duration_5_95);
    fields.field("arias", own.arias);
  });
}

}  // namespace stiction::commands
