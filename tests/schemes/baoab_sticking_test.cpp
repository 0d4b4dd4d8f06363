// The bath of baoab does not move a mass that its law can hold.
#include <cmath>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

// A force drags b, and a dashpot between the two pulls on a with up to that force.
constexpr std::string_view dragged = R"json({
  "model": {
    "type": "mechanical", "coordinates": ["a", "b"], "mass": [2, 3],
    "parameters": {"grip": 1.6, "push": 0},
    "damping": [[4, -4], [-4, 4]], "forces": ["push", 1.5],
    "laws": [{"law": "friction", "name": "floor", "on": "a_dot", "threshold": "grip"}],
    "initial": {"a": 0.3, "b_dot": 0.375}
  },
  "time": {"end": 5, "steps": 1000}, "scheme": "baoab",
  "observe": {"a": "a", "speed": "a_dot", "held": "impulse(floor, a_dot)"}
})json";

TEST(Baoab, HoldsAStuckMassAgainstADashpot) {
  const Result stuck = run_study(dragged);
  EXPECT_EQ(observed(stuck, "a/mean"), 0.3);
  EXPECT_EQ(observed(stuck, "speed/mean"), 0);
  EXPECT_NEAR(observed(stuck, "held/mean"), -1.5 * 5 / 2, 0.02);
  // Either force alone would move it.
  EXPECT_EQ(observed(run_study(dragged, {{"push", "-1.2"}, {"grip", "0.4"}}), "a/mean"), 0.3);

  const Result stopped = run_study(dragged, {{"model.initial.a_dot", "0.1"}});
  const Result later = run_study(
      dragged, {{"model.initial.a_dot", "0.1"}, {"time", R"({"end": 10, "steps": 2000})"}});
  EXPECT_EQ(observed(stopped, "speed/mean"), 0);
  EXPECT_EQ(observed(later, "a/mean"), observed(stopped, "a/mean"));

  const Result sliding = run_study(dragged, {{"grip", "1"}, {"time.end", "20"}});
  // The momentum grows at 0.5, and the dashpot carries the friction and a's share of that.
  EXPECT_NEAR(observed(sliding, "speed/mean"), (3 * 0.375 + 0.5 * 20 - 3 * 1.2 / 4) / 5, 0.005);
}

TEST(Baoab, HoldsAStuckMassAgainstWeakNoise) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["q"], "forces": 0.5, "damping": 2,
              "temperature": 1e-6, "laws": [{"law": "friction", "on": "q_dot", "threshold": 3}]},
    "time": {"end": 2, "steps": 100}, "scheme": "baoab", "paths": 64, "observe": {"moved": "abs(q)"}
  })json");
  EXPECT_EQ(observed(result, "moved/max"), 0);
}

}  // namespace
}  // namespace stiction::test
