// Expressions that depend on a path's history, built on the kernel's trackers.
#pragma once

#include <set>

#include "host/model/grid.hpp"
#include "host/model/scope.hpp"

namespace stiction::model {

// While it lives, the scope knows at, impulse, reaction and variation.
class Tracking {
 public:
  // A grid that `is_refined` is only the coarsest of several.
  Tracking(Scope& scope, Grid grid, bool paths_can_stop, bool is_refined);
  Tracking(const Tracking&) = delete;
  Tracking& operator=(const Tracking&) = delete;

  // Each begins with the first grid point at or after `from`.
  Expr maximum(Expr input, double from);
  Expr minimum(Expr input, double from) { return -maximum(-input, from); }
  Expr integral(Expr input, double from);
  Expr average(Expr input, double from);
  Expr first_time(Expr condition, double from);

  // The steps so far that found no root along the normal. Only under constraints.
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
  void warn_of_looking_ahead(Expr input, int window);
  [[nodiscard]] double earliest(Expr input, double from) const;
  int window_at(double time);
  Expr value_at(const expr::Syntax& call, expr::Lowering& lowering);
  std::vector<std::pair<std::size_t, Expr>> shares_of(const expr::Syntax& law_name,
                                                      expr::Lowering& lowering);
  Expr share_on_variable(const expr::Syntax& call, expr::Lowering& lowering);

  Scope& scope_;
  Model& model_;
  Grid grid_;
  bool paths_can_stop_;
  bool is_refined_;
  std::set<int> may_be_missing_;  // Memory leaves
};

}  // namespace stiction::model
