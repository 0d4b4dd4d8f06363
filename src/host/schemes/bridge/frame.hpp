// The noise of one step as a bridge sees it. A side is a smooth function whose least value over the
// step matters: a wall's gap, an extreme, or the distance to a threshold.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/expr/pieces.hpp"
#include "host/model/builder.hpp"

namespace stiction::schemes {

struct Side {
  expr::Expr value;             // of the state, at any time
  expr::SparseVector gradient;  // likewise, by variable
  // Sides that are monotone functions of one quantity share its excursions.
  std::size_t family = 0;

  // The rest are for the step's end.
  expr::Expr end;
  expr::Expr begin;
  expr::Expr excursion;
  expr::Expr twice_variance;
  std::optional<expr::Expr> floor = {};

  [[nodiscard]] bool is_linear() const;
  // Of a bridge from `begin` to `last`.
  [[nodiscard]] expr::Expr least_on_way_to(expr::Expr last) const;
};

class BridgeFrame {
 public:
  explicit BridgeFrame(const model::Model& model);

  // Whether it reads a variable that white noise drives.
  [[nodiscard]] bool is_noisy(expr::Expr value) const;

  // From here on the model must keep its reactions.
  [[nodiscard]] expr::Expr side_met() const;
  [[nodiscard]] expr::Expr follows_noise() const;
  // For the step's end: the value that it had at the step's start.
  expr::Expr at_begin(expr::Expr value);

  // It matters once its value falls below minus the `slack`. Only `variables` count as moving, if
  // any are given.
  Side side_of(const expr::Piece& piece, expr::Expr slack,
               const std::vector<std::size_t>& variables = {});

  // The gradient's product with each noise's column, and the motion that those weights give.
  [[nodiscard]] expr::Vector by_noise(const expr::SparseVector& gradient) const;
  [[nodiscard]] expr::Vector motion(const expr::Vector& weights) const;

  // Its excursions and its terms, less those that none of `roots` reads.
  [[nodiscard]] model::Bridge finish(const expr::Vector& roots) const;

 private:
  struct Family {
    std::string name;
    expr::Vector weights;                        // of the noises
    std::map<int, std::size_t> excursions = {};  // by their signs
  };

  [[nodiscard]] std::size_t first_term() const;
  expr::Expr add_term(expr::Expr value);
  [[nodiscard]] expr::SparseVector gradient_of(expr::Expr value) const;
  std::size_t family_of(expr::SparseVector gradient, int& sign);
  void join_family(Side& side, expr::Expr margin);
  expr::Expr excursion_of(Family& family, int sign, expr::Expr distance);
  void choose_joined(std::vector<model::Excursion>& excursions) const;

  const model::Model& model_;
  std::vector<expr::SparseVector> columns_;  // tangent to any constraints
  std::vector<bool> is_driven_;              // by variable
  mutable std::unordered_map<std::uint32_t, bool> is_noisy_;
  std::vector<Family> families_;
  std::map<std::string, std::size_t> family_by_gradient_;
  std::unordered_map<std::uint32_t, expr::Expr> terms_;
  model::Bridge bridge_;
  expr::Vector distances_;  // by excursion
};

// `values` with these expressions in place of the variables.
expr::Vector at_state(const expr::Vector& values, const expr::Vector& state);

}  // namespace stiction::schemes
