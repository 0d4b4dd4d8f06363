// Every figure of a convergence study, worked out again by a plain loop over the same noise.
#include <algorithm>
#include <array>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view oscillator = R"json({
  "model": {
    "equations": ["dx = v*dt", "dv = (2*t - 3*x - 0.4*v)*dt + (0.9 + 0.2*x)*dW"],
    "laws": [{"law": "friction", "on": "v", "threshold": 0.7}],
    "initial": {"x": 0.3, "v": -0.5}
  },
  "time": {"start": 0.25, "end": 1.75, "steps": 3},
  "paths": 300, "seed": 9,
  "converge": {"levels": 3},
  "observe": {"square": "x^2", "peak": {"max": "v"}}
})json";

using State = std::array<double, 2>;
using Path = std::vector<State>;

struct Noise {
  Values t;
  std::vector<Values> w;
};

// A convergence study draws the noise of a plain run on its finest grid.
Noise noise_on(const Values& coarsest, int refinement) {
  std::string grid = ::testing::PrintToString(coarsest[0]);
  for (std::size_t i = 1; i < coarsest.size(); ++i) {
    for (int part = 1; part <= refinement; ++part) {
      grid +=
          "," + std::to_string(std::lerp(coarsest[i - 1], coarsest[i], 1.0 * part / refinement));
    }
  }
  const Csv saved = saved_paths(R"({"model": {"equations": ["dw = dW"]}, "seed": 9})", 300,
                                {{"time.grid", "[" + grid + "]"}, {"time.outputs", "1000"}});
  return {saved.by_path("t")[0], saved.by_path("w")};
}

Path euler(const Values& t, const Values& w, std::size_t stride) {
  Path path{{0.3, -0.5}};
  for (std::size_t i = 0; i + stride < t.size(); i += stride) {
    const auto [x, v] = path.back();
    const double h = t[i + stride] - t[i];
    const double z =
        v + h * (2 * t[i] - 3 * x - 0.4 * v) + (0.9 + 0.2 * x) * (w[i + stride] - w[i]);
    path.push_back({x + h * v, z - std::clamp(z, -0.7 * h, 0.7 * h)});
  }
  return path;
}

// One sample of each error for each path. The first index is the level.
struct Errors {
  std::array<Values, 3> sup, nodes, final, square, peak;

  void add(std::size_t level, const Path& coarse, const Path& fine, double p, double x_weight = 1) {
    const std::size_t ratio = (fine.size() - 1) / (coarse.size() - 1);
    double all = 0;
    double at_nodes = 0;
    double gap = 0;
    for (std::size_t i = 0; i < fine.size(); ++i) {
      const State& before = coarse[i / ratio];
      const State& after = coarse[(i + ratio - 1) / ratio];
      const double part = static_cast<double>(i % ratio) / static_cast<double>(ratio);
      gap = std::hypot(x_weight * (std::lerp(before[0], after[0], part) - fine[i][0]),
                       std::lerp(before[1], after[1], part) - fine[i][1]);
      all = std::max(all, gap);
      if (i % ratio == 0) at_nodes = std::max(at_nodes, gap);
    }
    sup.at(level).push_back(std::pow(all, p));
    nodes.at(level).push_back(std::pow(at_nodes, p));
    final.at(level).push_back(std::pow(gap, p));
    square.at(level).push_back(std::pow(coarse.back()[0], 2) - std::pow(fine.back()[0], 2));
    peak.at(level).push_back(highest(coarse) - highest(fine));
  }

  static double highest(const Path& path) {
    double most = path[0][1];
    for (const State& state : path) most = std::max(most, state[1]);
    return most;
  }
};

void expect_levels(const Result& result, const std::string& name,
                   const std::array<Values, 3>& samples) {
  for (std::size_t level = 0; level < 3; ++level) {
    const std::string at = "levels/" + std::to_string(level) + "/" + name;
    EXPECT_NEAR(figure(result, at + "/mean"), mean_of(samples.at(level)), 1e-11) << at;
    EXPECT_NEAR(figure(result, at + "/stderr"), standard_error_of(samples.at(level)), 1e-11) << at;
  }
}

// Through three evenly spaced points, the least-squares slope is that from the first to the last.
// Its standard error is that of its first-order change, taken path by path.
void expect_fit(const Result& result, const std::string& name, const std::array<Values, 3>& samples,
                double p) {
  const double first = mean_of(samples[0]);
  const double last = mean_of(samples[2]);
  const double run = p * std::log(4);
  Values changes;
  for (std::size_t path = 0; path < samples[0].size(); ++path) {
    changes.push_back((samples[0][path] / first - samples[2][path] / last) / run);
  }
  const std::string at = "fits/" + name + "/order";
  EXPECT_NEAR(figure(result, at + "/value"), std::log(std::abs(first / last)) / run, 1e-9) << at;
  EXPECT_NEAR(figure(result, at + "/stderr"), standard_error_of(changes), 1e-9) << at;
}

void expect_errors(const Result& result, const Errors& errors, double p) {
  for (const auto& [name, samples] :
       {std::pair("sup", errors.sup), std::pair("nodes", errors.nodes),
        std::pair("final", errors.final)}) {
    expect_levels(result, name, samples);
    expect_fit(result, name, samples, p);
  }
  EXPECT_NEAR(figure(result, "levels/1/sup/error"), std::pow(mean_of(errors.sup[1]), 1 / p), 1e-11);
  EXPECT_DOUBLE_EQ(figure(result, "fits/sup/slope/value"),
                   p * figure(result, "fits/sup/order/value"));
  expect_levels(result, "weak/square", errors.square);
  expect_fit(result, "weak/square", errors.square, 1);
}

Errors by_halving(const Noise& noise, double p, double x_weight = 1) {
  Errors errors;
  for (const Values& w : noise.w) {
    for (std::size_t level = 0; level < 3; ++level) {
      errors.add(level, euler(noise.t, w, 8 >> level), euler(noise.t, w, 4 >> level), p, x_weight);
    }
  }
  return errors;
}

const Values even_grid{0.25, 0.75, 1.25, 1.75};

TEST(ConvergenceErrors, CompareEachLevelWithTwiceItsSteps) {
  const Result result = converge_study(oscillator);
  const Errors errors = by_halving(noise_on(even_grid, 8), 2);
  expect_errors(result, errors, 2);
  expect_levels(result, "weak/peak", errors.peak);
  EXPECT_EQ(figure(result, "levels/2/steps"), 12);
  EXPECT_EQ(figure(result, "levels/2/step"), 0.125);
}

TEST(ConvergenceErrors, HalveEachStepOfAnUnevenGrid) {
  const Result result = converge_study(oscillator, {{"time", R"({"grid": [0, 0.25, 1, 1.5]})"}});
  expect_errors(result, by_halving(noise_on({0, 0.25, 1, 1.5}, 8), 2), 2);
  EXPECT_EQ(figure(result, "levels/0/step"), 0.75);
}

TEST(ConvergenceErrors, TakeAnyMomentOfAnyNorm) {
  const Noise noise = noise_on(even_grid, 8);
  for (const double p : {1.0, 3.5}) {
    const Result result = converge_study(
        oscillator, {{"converge.p", std::to_string(p)}, {"converge.on", R"(["3*x", "v"])"}});
    expect_errors(result, by_halving(noise, p, 3), p);
  }
}

TEST(ConvergenceErrors, CompareWithAReferenceAtEachOfItsNodes) {
  const Noise noise = noise_on(even_grid, 40);
  Errors errors;
  for (const Values& w : noise.w) {
    for (std::size_t level = 0; level < 3; ++level) {
      errors.add(level, euler(noise.t, w, 40 >> level), euler(noise.t, w, 1), 2);
    }
  }
  const Result result = converge_study(oscillator, {{"converge.reference.steps", "120"}});
  expect_errors(result, errors, 2);
  expect_levels(result, "weak/peak", errors.peak);
}

TEST(ConvergenceErrors, CompareWithAnExactSolutionAtNodesAndMidpoints) {
  const Noise noise = noise_on(even_grid, 8);
  const Values& t = noise.t;
  Errors errors;
  for (const Values& w : noise.w) {
    for (std::size_t level = 0; level < 3; ++level) {
      const std::size_t stride = 8 >> level;
      Path coarse{{2, 0}};
      Path exact;
      for (std::size_t i = stride; i < t.size(); i += stride) {
        const double growth = -0.5 * (t[i] - t[i - stride]) + 0.6 * (w[i] - w[i - stride]);
        coarse.push_back({coarse.back()[0] * (1 + growth), 0});
      }
      for (std::size_t i = 0; i < t.size(); i += stride / 2) {
        exact.push_back({2 * std::exp(-0.68 * (t[i] - 0.25) + 0.6 * w[i]), 0});
      }
      errors.add(level, coarse, exact, 2);
    }
  }
  const Result result = converge_study(R"json({
    "model": {"equations": ["dx = -0.5*x*dt + 0.6*x*dW", "dunknown = x*dt"], "initial": {"x": 2}},
    "time": {"start": 0.25, "end": 1.75, "steps": 3},
    "paths": 300, "seed": 9,
    "converge": {"levels": 3, "exact": {"x": "2*exp(-0.68*(t - 0.25) + 0.6*W)"}},
    "observe": {"square": "x^2"}
  })json");
  expect_errors(result, errors, 2);
}

// Each level stops at its own grid point, and then stands still.
TEST(ConvergenceErrors, FollowEachLevelToItsOwnStop) {
  const Noise noise = noise_on(even_grid, 8);
  const auto stopped = [&](const Values& w, std::size_t stride) {
    Path path = euler(noise.t, w, stride);
    for (std::size_t i = 1; i < path.size(); ++i) {
      if (path[i - 1][1] > 0.4) path[i] = path[i - 1];
    }
    return path;
  };
  Errors errors;
  for (const Values& w : noise.w) {
    for (std::size_t level = 0; level < 3; ++level) {
      errors.add(level, stopped(w, 8 >> level), stopped(w, 4 >> level), 2);
    }
  }
  const Result result = converge_study(oscillator, {{"stop", "v > 0.4"}});
  expect_errors(result, errors, 2);
  EXPECT_GT(figure(result, "stopped"), 50);
}

TEST(ConvergenceErrors, LeaveOutAPathThatFailsOnAnyLevel) {
  Noise noise = noise_on(even_grid, 8);
  std::erase_if(noise.w, [&](const Values& w) {
    const auto fails = [&](std::size_t stride) {
      return Errors::highest(euler(noise.t, w, stride)) > 1.2;
    };
    return fails(1) || fails(2) || fails(4) || fails(8);
  });
  const Result result = converge_study(oscillator, {{"observe.root.max", "sqrt(1.2 - v)"}});
  ASSERT_LT(noise.w.size(), 290U);
  EXPECT_EQ(result.failed_paths(), 300 - noise.w.size());
  expect_errors(result, by_halving(noise, 2), 2);
}

}  // namespace
}  // namespace stiction::test
