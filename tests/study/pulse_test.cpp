// A pulse covers the steps that it should, wherever rounding puts its edges.
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

// Each variable counts the steps inside its pulses, in units of the coarsest step.
constexpr std::string_view counted_pulses = R"json({
  "model": {
    "parameters": {"first": 0.3, "n": 1, "h": 0.01},
    "equations": ["dtrain = pulse(10*first*h, 3*h, 7*h)/h*dt", "done = pulse(100*first*h, 20*h)/h*dt",
                  "dfixed = pulse(0, h, 10*h)/h*dt"]
  },
  "time": {"start": "-100*h", "end": "700*h", "steps": "800*n"},
  "sweep": {"first": [0.1, 0.2, 0.3, 0.4], "n": [1, 2, 4]}
})json";

TEST(Pulse, SettlesItsEdgesOnEveryGrid) {
  for (const std::string precision : {"double", "single"}) {
    for (const std::string step : {"0.01", "pi/7", "3e-21"}) {
      const Result result = run_study(counted_pulses, {{"precision", precision}, {"h", step}});
      for (std::size_t point = 0; point < 12; ++point) {
        SCOPED_TRACE(::testing::Message() << precision << ' ' << step << ' ' << point);
        EXPECT_NEAR(observed(result, "train/mean", point), 300, 0.05);
        EXPECT_NEAR(observed(result, "one/mean", point), 20, 0.05);
        EXPECT_NEAR(observed(result, "fixed/mean", point), 70, 0.05);
      }
    }
  }
}

TEST(Pulse, RefusesWhatIsNoPulseAndYieldsToADefinition) {
  EXPECT_TRUE(refused("observe.p", "pulse(0, -k)", {"width", "-3"}));
  EXPECT_TRUE(refused("observe.p", "pulse(0, 1, 0)", {"period", "positive"}));
  EXPECT_TRUE(accepted({{"model.define", R"json({"pulse(a)": "2*a", "mod(a)": "a"})json"},
                        {"observe.p", "pulse(mod(x))"}}));
}

}  // namespace
}  // namespace stiction::test
