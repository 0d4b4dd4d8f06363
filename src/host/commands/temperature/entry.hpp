// What "temperature" finds at one sweep point.
#pragma once

#include "host/commands/run/entry.hpp"

namespace stiction::commands {

struct Temperatures {
  double target = stats::none;
  stats::Estimate kinetic;
  std::optional<stats::Estimate> at_baths;  // out of equilibrium only
  std::vector<result::NamedMean> by_coordinate;
  std::unique_ptr<Series> series;  // of the kinetic temperature
  stats::Estimate configurational;
  stats::Estimate drift;
  std::string verdict;  // may be empty

  // The one that has to meet the target.
  [[nodiscard]] stats::Estimate judged() const { return at_baths.value_or(kinetic); }

  void describe(result::Fields& fields) {
    fields.field("target", target);
    fields.group("kinetic", [&] {
      fields.mean(kinetic);
      if (fields.has("at_baths", at_baths.has_value()))
        fields.mean("at_baths", at_baths ? *at_baths : at_baths.emplace());
      fields.by_name("by_coordinate", by_coordinate);
      fields.field("series", series);
    });
    fields.mean("configurational", configurational);
    fields.value("drift", drift);
    fields.field("verdict", verdict);
  }
};

struct TemperatureEntry final : RunEntry {
  Temperatures temperature;

  void describe(result::Fields& fields) override {
    describe_paths(fields);
    fields.field("temperature", temperature);
    fields.by_name("observables", observables);
  }
};

}  // namespace stiction::commands
