// Finding the spacing of a finite difference. A parameter's value says little of the scale on which
// it acts, least of all where it is 0, so the search goes by what the differences show.
#pragma once

#include <optional>

namespace stiction::commands {

// A spacing's level is the number of times that the first one is quartered, and may be negative.
class SpacingSearch {
 public:
  enum class Outcome {
    Failed,     // the model does not allow it, or its paths fail
    Unsettled,  // twice the spacing gives another slope
    Good,
    Sparse,  // too few paths jump
    Still,   // no path changes
  };

  // A wider spacing helps only where chance decides which paths jump.
  explicit SpacingSearch(bool may_widen = false) : may_widen_(may_widen) {}

  // Gives the next level to try, or nothing once it has decided.
  std::optional<int> add(int level, Outcome outcome);

  // Nothing if every spacing failed.
  [[nodiscard]] std::optional<int> chosen() const { return chosen_; }
  [[nodiscard]] bool has_settled() const { return has_settled_; }

 private:
  struct Tried {
    int level;
    Outcome outcome;
  };

  std::optional<int> choose(std::optional<int> level, bool has_settled);

  bool may_widen_;
  std::optional<Tried> wide_;    // the narrowest that is too wide, or wide enough
  std::optional<Tried> narrow_;  // the widest that is too narrow
  std::optional<int> first_usable_;
  std::optional<int> chosen_;
  bool has_settled_ = false;
};

}  // namespace stiction::commands
