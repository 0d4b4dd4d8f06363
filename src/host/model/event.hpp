// A jump of the state: at a rate, when a condition turns true, or periodically.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/model/vocabulary.hpp"
#include "stiction/error.hpp"

namespace stiction::model {

struct Event {
  // In the order in which they fire.
  enum class Trigger { When, Rate, Every };

  Trigger trigger;
  Expr cause;  // the condition, the rate, or the number of periods up to the current time

  std::vector<std::size_t> on = {};  // the variables that it sets
  Vector values = {};                // they read its draws as Arguments::gaussian and uniform
  std::size_t draws = 0;

  // Its two trackers.
  std::size_t count = 0;
  std::size_t clock = 0;

  std::string stream = {};
  std::string name = {};
  std::string description = {};
  Place place = {};

  [[nodiscard]] bool is_random() const { return trigger == Trigger::Rate || draws > 0; }
  [[nodiscard]] bool is_timed_by_state() const { return cause.depends_on(on::state | on::history); }
};

}  // namespace stiction::model
