// Reflection between grid points (Lepingle, 1995), with a curved wall taken as its tangent plane
// at the step's start (Gobet, 2001).
#pragma once

#include "host/schemes/bridge/frame.hpp"

namespace stiction::schemes {

// Whether constraints hold the variables that the noise moves.
bool is_on_surface(const model::Model& model);

// Whether noise drives the law's variables against one of its faces.
bool meets_noise(const model::Law& law, const BridgeFrame& frame);

class BridgedWalls {
 public:
  BridgedWalls(const model::Model& model, BridgeFrame& frame);

  // As in model::Bridge.
  [[nodiscard]] const std::vector<std::size_t>& laws() const { return laws_; }
  [[nodiscard]] const expr::Vector& push() const { return push_; }

  // Where the side would have ended without the walls that face it. Its least value on the way
  // there, cut off at the wall, is that of the reflected path.
  [[nodiscard]] expr::Expr free_end(const Side& side) const;

  // Whether a wall holds one of the side's variables.
  [[nodiscard]] bool confine(const Side& side) const;
  [[nodiscard]] expr::Vector projected(expr::Vector point, const Side& side) const;

 private:
  void add_pushes(std::size_t index, const expr::Vector& old, expr::Vector& free);

  const model::Model& model_;
  BridgeFrame& frame_;
  std::vector<std::size_t> laws_;
  expr::Vector push_;
  std::map<std::uint32_t, expr::Expr> pushed_;  // so far, by excursion
  std::multimap<std::size_t, std::size_t> laws_by_family_;
};

}  // namespace stiction::schemes
