// What "stiction temperature" measures, as further observables of the model.
#pragma once

#include "host/study/reading.hpp"

namespace stiction::commands {

struct TemperatureObservables {
  // In the order of the observables. All but the first are one figure for each path, from its time
  // after the burn-in. Paths are independent, so their spread gives error bars whatever the
  // correlation in time.
  enum Figure : std::size_t {
    Instantaneous,  // the kinetic temperature at each output
    Kinetic,
    Drift,
    SquaredSlope,
    Laplacian,
    AtBaths,          // the kinetic temperature, weighted by the damping
    FirstCoordinate,  // then under constraints as many again: the share of each that is free
  };

  std::size_t first_observable = 0;
  std::vector<std::string> coordinates;
  double span = 0;  // of the averages

  // Expressions of parameters. The target is NaN where the model has none. Out of equilibrium, as
  // between two baths, only the temperature at the baths has to meet it.
  expr::Expr target;
  expr::Expr is_equilibrium;

  [[nodiscard]] std::size_t observable(std::size_t figure) const {
    return first_observable + figure;
  }
};

// Sets the variant's command_data to its TemperatureObservables.
void add_temperature_observables(const study::Draft& draft);

}  // namespace stiction::commands
