// What "stiction temperature" measures, as further observables of the model.
#pragma once

#include "host/model/timing.hpp"
#include "host/model/tracking.hpp"

namespace stiction::model {

struct Thermometer {
  // In the order of the observables. All but the first are one figure for each path, from its time
  // after the burn-in. Paths are independent, so their spread gives error bars whatever the
  // correlation in time.
  enum Reading : std::size_t {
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
  Expr target;
  Expr is_equilibrium;

  [[nodiscard]] std::size_t observable(std::size_t reading) const {
    return first_observable + reading;
  }
};

Thermometer add_thermometer(Scope& scope, Tracking& tracking, const Timing& timing,
                            const Field& study);

}  // namespace stiction::model
