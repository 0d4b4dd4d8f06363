// The meanings of Op::Argument, which stands for what a function's caller passes to it. The part of
// the model that holds an expression decides which meaning its arguments have.
#pragma once

#include <cstddef>

#include "host/model/vocabulary.hpp"

namespace stiction::model {

// Consecutive arguments.
class ArgumentBlock {
 public:
  ArgumentBlock(expr::Graph& graph, std::size_t first, std::size_t size)
      : graph_(&graph), first_(first), size_(size) {}

  [[nodiscard]] Expr operator[](std::size_t index) const {
    return graph_->leaf(expr::Op::Argument, static_cast<int>(first_ + index));
  }

  [[nodiscard]] Vector all() const {
    Vector values;
    for (std::size_t i = 0; i < size_; ++i) values.push_back((*this)[i]);
    return values;
  }

  // The block that follows this one.
  [[nodiscard]] ArgumentBlock then(std::size_t size) const {
    return {*graph_, first_ + size_, size};
  }

 private:
  expr::Graph* graph_;
  std::size_t first_;
  std::size_t size_;
};

class Arguments {
 public:
  explicit Arguments(expr::Graph& graph) : graph_(&graph) {}

  // In a routine that takes a step: each noise's increment. An exact solution gets their sum so
  // far.
  [[nodiscard]] Expr increment(std::size_t noise) const { return at(noise); }
  [[nodiscard]] Expr brownian_motion(std::size_t noise) const { return at(noise); }

  // In any other routine: whatever the scheme's template passes, block by block.
  [[nodiscard]] ArgumentBlock first(std::size_t size) const { return {*graph_, 0, size}; }

  // In a tracker's input: the length of the step just taken, and its reactions, by their index in
  // the ReactionLayout.
  [[nodiscard]] Expr last_step() const { return at(0); }
  [[nodiscard]] Expr reaction(std::size_t index) const { return at(1 + index); }

  // In Filter::next, counting the states of all filters: each one before the step, and the standard
  // variate that drives it.
  [[nodiscard]] Expr filter_state(std::size_t state) const { return at(2 * state); }
  [[nodiscard]] Expr filter_variate(std::size_t state) const { return at(2 * state + 1); }

  // In Event::values: the two variates of each of its draws.
  [[nodiscard]] Expr gaussian(std::size_t draw) const { return at(2 * draw); }
  [[nodiscard]] Expr uniform(std::size_t draw) const { return at(2 * draw + 1); }

  // In a derived figure: one of Derivation::statistics.
  [[nodiscard]] Expr statistic(std::size_t index) const { return at(index); }

  // In Law::function: the point at which its solver wants the value.
  [[nodiscard]] Expr law_variable() const { return at(0); }

  // In what only the host evaluates: the values at which a check tries an expression.
  [[nodiscard]] Expr probe(std::size_t index) const { return at(index); }

 private:
  [[nodiscard]] Expr at(std::size_t index) const { return first(index + 1)[index]; }

  expr::Graph* graph_;
};

}  // namespace stiction::model
