// Forcing that a grid does not see is named, and forcing that it resolves is not.
#include <nlohmann/json.hpp>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view forced = R"json({
  "model": {"parameters": {"a": 3.7312, "w": 0.0004}, "define": {"f": "0"},
            "equations": ["dx = -0.3*x*dt + f*dt + 0.2*dW"]},
  "time": {"end": 10, "steps": 1000}
})json";

std::string forcing_warnings(const Settings& change) {
  return json_at(check(make_study(forced, change)).json, "/warnings");
}

std::string warnings_under(const std::string& force, Settings change = {}) {
  change.emplace_back("model.define.f", nlohmann::json(force).dump());
  return forcing_warnings(change);
}

const std::string box_pulse = "if(t >= a and t < a + w, 50, 0)";

TEST(Forcing, NamesAMissedPulseWithItsTimeAndAStepThatServes) {
  EXPECT_TRUE(mentions(warnings_under(box_pulse),
                       {"t = 3.731", "0.0004 wide", "3.73 and 3.74", "at most 0.0001"}));
  EXPECT_EQ(warnings_under(box_pulse, {{"time.steps", "100000"}}), "[]");
  EXPECT_TRUE(mentions(warnings_under("exp(-((t - a)/1e-5)^2)"), {"t = 3.7312", "1.7e-05 wide"}));
}

TEST(Forcing, FindsPulsesOfAnyShape) {
  for (const char* force :
       {"sin(3*t) - 4*exp(-((t - a)/w)^2)", "max(0, 1 - abs(t - a)/w)", "1/(1 + ((t - a)/1e-5)^2)",
        "x*(t > a)*(t < a + w)", "x + 5*(t > a) - 5*(t > a + w)",
        "if(t < a, 0, if(t < a + w, x, 0))", "x + tanh((t - a)*1e5) - tanh((t - a - w)*1e5)",
        "t + 0.003 - floor(t + 0.003) < w", "sign(sin(40*t)) + 3*(abs(t - a) < w)",
        "sin(2*pi*400*t)", "pulse(a, w)", "pulse(0.003, 0.005, 0.7)", "log1p(t)*pulse(a, w)",
        "x*cos(2*pi*400*t)", "sin(t) + (t > 9)*sin(2*pi*400*t)",
        "9.81*sin(2*pi*t) + 2*cos(2*pi*400*t)", "10*t + 4*pulse(0.0003, 0.002, 0.01)"}) {
    EXPECT_TRUE(mentions(warnings_under(force), {"pulse"})) << force;
  }
}

TEST(Forcing, FindsAnAliasedWaveOfRandomPhase) {
  EXPECT_TRUE(
      mentions(warnings_under("cos(2*pi*400*t + a)", {{"a", "uniform(0, 2*pi)"}}), {"pulse"}));
}

// Steps of 0.01, 0.005 and 0.0025 all hold it for 0.02.
TEST(Forcing, NamesAPulseThatEveryGridHoldsTooLong) {
  EXPECT_TRUE(mentions(warnings_under("100*pulse(0.5, 0.018)"),
                       {"pulse(0.5, 0.018)", "0.018 wide", "length wrong"}));
  EXPECT_TRUE(mentions(warnings_under("t < 0.018"), {"length wrong"}));
  for (const char* force :
       {"pulse(0.5, 0.02)", "pulse(0.503, 1.004)", "t > 0.018", "min(t/0.018, 1)"}) {
    EXPECT_EQ(warnings_under(force), "[]") << force;
  }
}

TEST(Forcing, IsQuietWhereTheGridResolvesIt) {
  for (const char* force :
       {"sin(2*pi*20*t)", "t*exp(-t/2)*cos(7*t^2)", "t > a", "(t > a)*exp(-10*(t - a))",
        "t >= 0.3 and t < 0.31", "t - floor(t/0.1)*0.1", "sign(sin(2*pi*t))", "sin(t)^2 + cos(t)^2",
        "exp(-((t - a)/0.03)^2)", "(t >= 0.305) - (t >= 0.1 + 0.205)", "sin(t)/(x + 5 + cos(t))",
        "sqrt(t)", "pulse(0, 0.01, 0.1)", "pulse(0.07, 0.01, 0.03)", "pulse(0.3, 0.2)",
        "mod(t, 0.1)", "x*sin(3*t) + x^2*cos(3*t)", "abs(t - 11) < w"}) {
    EXPECT_EQ(warnings_under(force), "[]") << force;
  }
}

TEST(Forcing, LooksWhereverTimeIsReadAtEachStep) {
  const std::string pulse = "(abs(t - a) < w)";
  for (const Settings& place :
       {Settings{{"model.equations.0", "dx = " + pulse + "*dW"}},
        Settings{
            {"model.laws", R"([{"law": "friction", "on": "x", "threshold": ")" + pulse + "\"}]"}},
        Settings{{"observe.dose.integral", "x*" + pulse}},
        Settings{{"stop", "x > 0 and t > a and t < a + w"}}}) {
    EXPECT_TRUE(mentions(forcing_warnings(place), {"pulse at t = 3.73"})) << place[0].first;
  }
  EXPECT_EQ(forcing_warnings({{"observe.last", "x*sin(2*pi*400*t)"}}), "[]");
}

TEST(Forcing, ReachesABillionStepsAndManySweepPoints) {
  const Settings fine{{"time.steps", "1000000000"}, {"a", "3.731200003"}, {"w", "2e-9"}};
  EXPECT_TRUE(mentions(warnings_under("sin(1e5*t) + " + box_pulse, fine), {"t = 3.7312000"}));
  EXPECT_EQ(warnings_under("sign(sin(1e5*t))", fine), "[]");
  EXPECT_TRUE(mentions(
      warnings_under("sin(w*t)", {{"sweep.w", R"({"from": 1, "to": 300, "count": 20000})"}}),
      {"pulse", "(at w = "}));
}

TEST(Forcing, JudgesEachSweepPoint) {
  EXPECT_TRUE(mentions(warnings_under(box_pulse, {{"sweep.w", "[0.5, 0.0004, 0.2]"}}),
                       {"(at w = 0.0004)"}));
  EXPECT_EQ(warnings_under(box_pulse, {{"sweep.w", "[0.5, 0.2]"}}), "[]");
}

TEST(Forcing, ReadsARecordsSamples) {
  const auto with_times = [](const std::string& times) {
    return warnings_under(
        "kick", {{"model.inputs.kick", R"({"values": [0, 0, 70, 0, 0], "t": )" + times + "}"}});
  };
  EXPECT_TRUE(
      mentions(with_times("[0, 3.731, 3.732, 3.733, 10]"), {"kick", "t = 3.732", "0.001 wide"}));
  EXPECT_EQ(with_times("[0, 3.6, 3.732, 3.9, 10]"), "[]");
  EXPECT_TRUE(mentions(with_times("[20, 21, 22, 23, 24]"), {"kick", "outside the run"}));
}

}  // namespace
}  // namespace stiction::test
