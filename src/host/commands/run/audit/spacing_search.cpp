#include "host/commands/run/audit/spacing_search.hpp"

#include <cstdlib>

namespace stiction::commands {
namespace {

constexpr int farthest_level = 48;

// One level at a time at first, and then twice as far each time.
int farther(int level, int direction) {
  return std::abs(level) < 3 ? level + direction : 2 * level;
}

}  // namespace

std::optional<int> SpacingSearch::choose(std::optional<int> level, bool has_settled) {
  chosen_ = level;
  has_settled_ = has_settled;
  return std::nullopt;
}

std::optional<int> SpacingSearch::add(int level, Outcome outcome) {
  if (outcome != Outcome::Failed && !first_usable_) first_usable_ = level;
  const bool is_narrow = outcome == Outcome::Sparse || outcome == Outcome::Still;
  if (!narrow_ &&
      (outcome == Outcome::Good || (is_narrow && !may_widen_ && first_usable_ == level)))
    return choose(level, true);
  (is_narrow ? narrow_ : wide_) = {level, outcome};

  if (!narrow_) return level < farthest_level ? farther(level, 1) : choose(first_usable_, false);
  if (!wide_) return level > -farthest_level ? farther(level, -1) : choose(0, true);
  if (narrow_->level - wide_->level > 1) return (narrow_->level + wide_->level) / 2;
  // Where many paths jump and at a quarter of the spacing none, the jump is not at this value.
  if (wide_->outcome == Outcome::Good && (narrow_->outcome == Outcome::Sparse || !may_widen_))
    return choose(wide_->level, true);
  // A value that moves in steps does not move at all on a fine enough spacing.
  if (narrow_->outcome == Outcome::Still && first_usable_ < narrow_->level)
    return choose(first_usable_, false);
  return choose(narrow_->level, true);
}

}  // namespace stiction::commands
