// What a kernel works out once and uses again must be what it would have worked out each time.
#include <algorithm>
#include <cmath>
#include <string>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

// The last step is shortened, so the constants of the step change once.
constexpr std::string_view pendulum = R"json({
  "model": {
    "type": "mechanical", "parameters": {"g": 1.7, "gamma": 0.4, "T": 0, "drag": 0},
    "coordinates": ["q"], "potential": "-g*cos(q)", "forces": {"q": "0.3*t"},
    "damping": "gamma", "temperature": "T", "initial": {"q": 0.6, "q_dot": 2.5}},
  "time": {"end": 3, "step": 0.07, "outputs": 3}, "scheme": "baoab", "paths": 1,
  "sweep": {"gamma": [0.2, 0.5, 0.9, 1.4, 2, 2.7, 3.5, 4.4, 5.4]},
  "observe": {"q": "q", "area": {"integral": "cos(q)"}, "reach": {"max": "sin(q)"}}})json";

void expect_plain_baoab(const Result& result, std::size_t point, double drag) {
  const double gamma = figure(result, "point/gamma", point);
  double q = 0.6;
  double v = 2.5;
  double area = 0;
  double reach = std::sin(q);
  const auto force = [&](double t) { return -1.7 * std::sin(q) + 0.3 * t - drag * v; };
  for (int n = 0; n < 43; ++n) {
    const double t = 0.07 * n;
    const double h = std::min(0.07, 3 - t);
    area += h / 2 * std::cos(q);
    v += h / 2 * force(t);
    q += h / 2 * v;
    v *= std::exp(-gamma * h);
    q += h / 2 * v;
    v += h / 2 * force(t + h);
    area += h / 2 * std::cos(q);
    reach = std::max(reach, std::sin(q));
  }
  EXPECT_NEAR(observed(result, "q/mean", point), q, 1e-12) << gamma;
  EXPECT_NEAR(observed(result, "area/mean", point), area, 1e-12) << gamma;
  EXPECT_NEAR(observed(result, "reach/mean", point), reach, 1e-12) << gamma;
}

TEST(SharedWork, KeptForcesSinesAndConstantsGiveWhatAPlainLoopDoes) {
  const Result result = run_study(pendulum);
  for (std::size_t point = 0; point < 9; ++point) expect_plain_baoab(result, point, 0);
}

TEST(SharedWork, AForceOfTheVelocityIsNotKept) {
  const Result result =
      run_study(pendulum, {{"model.forces.q", "0.3*t - drag*q_dot"}, {"drag", "0.6"}});
  expect_plain_baoab(result, 4, 0.6);
}

// Alone, a point has no neighbour to copy its noise from.
TEST(SharedWork, PointsOfFewPathsEachGetTheSharedNoise) {
  for (const std::string paths : {"1", "2", "3", "5", "8", "11", "17", "40"}) {
    const Result swept = run_study(pendulum, {{"T", "0.8"}, {"paths", paths}});
    for (const std::size_t point : {1U, 4U, 8U}) {
      const std::string place = "/results/" + std::to_string(point);
      const std::string only = "[" + json_at(swept.json(), place + "/point/gamma") + "]";
      const Result alone =
          run_study(pendulum, {{"T", "0.8"}, {"paths", paths}, {"sweep.gamma", only}});
      EXPECT_EQ(json_at(swept.json(), place), json_at(alone.json(), "/results/0")) << paths;
    }
  }
}

}  // namespace
}  // namespace stiction::test
