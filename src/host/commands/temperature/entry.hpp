// What "temperature" finds at one sweep point.
#pragma once

#include "host/commands/run/entry.hpp"

namespace stiction::commands {

struct Temperature : stats::Estimate {
  std::optional<stats::Estimate> bias = {};  // results of version 0.1 have none

  void describe(result::Fields& fields) {
    fields.mean(*this);
    fields.with_stderr("bias", bias);
  }
};

struct CoordinateTemperature {
  std::string name = {};
  Temperature estimate = {};

  void describe(result::Fields& fields) { estimate.describe(fields); }
};

struct Temperatures {
  double target = stats::none;
  Temperature kinetic;
  std::optional<Temperature> at_baths;  // out of equilibrium only
  std::vector<CoordinateTemperature> by_coordinate;
  std::unique_ptr<Series> series;  // of the kinetic temperature
  Temperature configurational;
  stats::Estimate drift;
  std::string verdict;  // may be empty

  // The one that has to meet the target.
  [[nodiscard]] const stats::Estimate& judged() const { return at_baths ? *at_baths : kinetic; }

  void describe(result::Fields& fields) {
    fields.field("target", target);
    fields.group("kinetic", [&] {
      kinetic.describe(fields);
      fields.field("at_baths", at_baths);
      fields.by_name("by_coordinate", by_coordinate);
      fields.field("series", series);
    });
    fields.field("configurational", configurational);
    fields.value("drift", drift);
    fields.field("verdict", verdict);
  }
};

struct TemperatureEntry final : RunEntry {
  Temperatures temperature;

  void describe(result::Fields& fields) override {
    describe_paths(fields);
    fields.field("temperature", temperature);
    describe_observed(fields);
  }

  [[nodiscard]] bool is_sound() const override {
    return RunEntry::is_sound() && (temperature.verdict.empty() || temperature.verdict == "holds");
  }
};

}  // namespace stiction::commands
