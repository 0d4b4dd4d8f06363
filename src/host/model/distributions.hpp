// The distributions of random parameters, as expressions of standard draws.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "host/model/builder.hpp"

namespace stiction::model {

// One call. Each of its streams gives a standard Gaussian, and an independent number in (0, 1).
struct Sampling {
  Builder& builder;
  Place place;
  Vector arguments = {};
  Vector gaussians = {};
  Vector uniforms = {};
  // If it is set, the conditions on arguments that change along a path are joined to it.
  std::optional<Expr> is_valid = {};
};

struct Distribution {
  std::string_view name;
  std::size_t arity;            // 0 for any number but none
  std::string_view parameters;  // as a message shows them
  std::size_t streams;
  Expr (*sample)(Sampling& sampling);
};

std::span<const Distribution> distributions();

}  // namespace stiction::model
