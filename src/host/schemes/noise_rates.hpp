// How each noise changes as another moves the state: the second-order terms of a stochastic step.
#pragma once

#include <cstddef>
#include <vector>

#include "host/schemes/request.hpp"

namespace stiction::schemes {

// The derivative of the entry of noise `of` on one variable, along the column of noise `along`.
struct NoiseRate {
  std::size_t along;
  std::size_t of;
  std::size_t state;
  expr::Expr value;
};

// Those that are not structurally zero, of the entries that are `wanted`.
std::vector<NoiseRate> noise_rates(const model::Model& model, const expr::Predicate& wanted);

// Two noises commute if on each variable each changes along the other at the same rate.
struct Bracket {
  std::size_t first;
  std::size_t second;
  std::size_t state;
  expr::Expr forward;
  expr::Expr backward;
};

// Those whose two sides are not the very same expression.
std::vector<Bracket> doubtful_brackets(const std::vector<NoiseRate>& rates, expr::Expr zero);

// Adds half of each rate times its two increments, which are Arguments::increment.
void add_second_order_terms(const std::vector<NoiseRate>& rates, std::vector<expr::Expr>& sums);

// Refuses noises that do not commute. `rates` are those of all entries.
void require_commuting(const Request& request, const std::vector<NoiseRate>& rates);

}  // namespace stiction::schemes
