// Expressions that depend on a path's history, built on the kernel's trackers.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "host/model/builder.hpp"

namespace stiction::model {

class Tracking {
 public:
  // A grid that `is_refined` is only the coarsest of several.
  Tracking(Builder& builder, Grid grid, bool paths_can_stop, bool is_refined);
  Tracking(const Tracking&) = delete;
  Tracking& operator=(const Tracking&) = delete;

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] bool paths_can_stop() const { return paths_can_stop_; }

  // The warnings that `make` draws from this class are about the observable of that name.
  Expr for_observable(std::string name, const std::function<Expr()>& make);

  // Each begins with the first grid point at or after `from`.
  Expr maximum(Expr input, double from);
  Expr minimum(Expr input, double from) { return -maximum(-input, from); }
  Expr integral(Expr input, double from);
  Expr average(Expr input, double from);
  Expr first_time(Expr condition, double from);

  // The mean rate at which a perturbation of Observation::perturbed grows.
  Expr growth_rate(double from);

  // At the first grid point at or after `time`, which lies within the run.
  Expr value_at(Expr input, double time);

  [[nodiscard]] const std::set<double>& times_off_grid() const { return times_off_grid_; }

  // For inputs that read the reactions of a step.
  Expr sum_over_steps(Expr input);
  Expr latest(Expr input);

  // False at the first grid point, if it reads a contact's force.
  Expr once_known(Expr condition);

  // The steps so far whose solve missed, in a model that counts them.
  Expr fallbacks();

  // `value` as it is to be reported: the time of a stopped path stands still.
  Expr as_reported(Expr value);
  Observable observable(std::string name, Expr value);

 private:
  struct Slots {
    Expr value;
    Expr latest;
  };

  Slots track(Tracker::Kind kind, Expr input, int window);
  Slots integrate(Expr input, double from);
  [[nodiscard]] bool reads_contact_force(Expr input) const;
  void warn_of_looking_ahead(Expr input, int window);
  [[nodiscard]] double earliest(Expr input, double from) const;
  int window_at(double time);

  Builder& builder_;
  const Model& model_;
  Grid grid_;
  bool paths_can_stop_;
  bool is_refined_;
  std::set<int> may_be_missing_;  // Memory leaves
  std::set<double> times_off_grid_;
  std::string observable_;
};

}  // namespace stiction::model
