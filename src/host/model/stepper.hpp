// A scheme as it is applied to one model: its template, and all that the template reads.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/model/kernel_part.hpp"
#include "host/model/noise.hpp"
#include "host/model/vocabulary.hpp"

namespace stiction::model {

// A function of the generated struct.
struct Routine {
  // One that takes the noise's increments is called only at a step's start, so the step's root can
  // move into its coefficients. A scheme that says so of one routine says so of all that get them.
  enum class Takes { Anything, Increments };

  std::string name;
  Vector outputs;
  Takes takes = Takes::Anything;
};

// How a scheme integrates the drift, which decides what a coarse step does to it.
enum class DriftRule { Other, ExplicitEuler, ImplicitEuler, Heun };

// How far a scheme's limit is from the model's equation at the current state, and the sizes against
// which that is rounding.
struct LimitGap {
  Expr drift;
  Expr drift_size;
  Expr noise;
  Expr noise_size;
  bool has_own_metric;
};

struct Stepper {
  std::string name;
  KernelPart kernel;
  std::vector<Routine> routines = {};
  std::vector<std::pair<std::string, KernelValue>> constants = {};
  // Many plain numbers, which a function of that name points to.
  std::vector<std::pair<std::string, std::vector<double>>> tables = {};
  std::size_t workspace = 0;  // the values that it keeps, where they are many
  DriftRule drift_rule = DriftRule::Other;
  bool is_implicit = false;

  // Holds at the end of a path whose steps were beyond the scheme's stability. That path fails.
  std::optional<Expr> is_unstable = {};
  std::optional<LimitGap> limit_gap = {};

  // Adds a member that the template reads at compile time.
  void define(std::string member, KernelValue value) {
    constants.emplace_back(std::move(member), std::move(value));
  }
};

}  // namespace stiction::model
