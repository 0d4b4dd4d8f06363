// How each noise changes as another moves the state: the second-order terms of a stochastic step.
#pragma once

#include <cstddef>
#include <vector>

#include "host/model/scope.hpp"

namespace stiction::model {

// The derivative of the entry of noise `of` on one variable, along the column of noise `along`.
struct NoiseRate {
  std::size_t along;
  std::size_t of;
  std::size_t state;
  Expr value;
};

// Those that are not structurally zero, of the entries that are `wanted`.
std::vector<NoiseRate> noise_rates(const Model& model, const expr::Predicate& wanted);

// Adds half of each rate times its two increments, with argument j as the increment of noise j.
void add_second_order_terms(const std::vector<NoiseRate>& rates, std::vector<Expr>& sums);

// Refuses noises that do not commute. `rates` are those of all entries.
void require_commuting(Scope& scope, const Field& scheme, const std::vector<NoiseRate>& rates);

}  // namespace stiction::model
