// Newmark's method, matrices from files and Rayleigh's damping.
#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

using std::numbers::pi;

// The trapezoid rule's own solution for a mode that starts at 1, at rest.
double trapezoid_mode(double omega, double ratio, double step, int steps) {
  const std::complex<double> rate(-ratio * omega, omega * std::sqrt(1 - ratio * ratio));
  const std::complex<double> start(1, rate.real() / rate.imag());
  return (start * std::pow((1.0 + step / 2 * rate) / (1.0 - step / 2 * rate), steps)).real();
}

constexpr std::string_view one_storey = R"json({
  "model": {"type": "mechanical", "coordinates": ["x"], "mass": 2, "initial": {"x": 1}},
  "time": {"end": 3, "steps": 6},
  "scheme": "newmark"
})json";

TEST(Newmark, IsTheTrapezoidRuleHoweverTheForcesAreWritten) {
  for (const Settings& forces : std::vector<Settings>{
           {{"model.stiffness", "200"}, {"model.damping", "4"}},
           {{"model.potential", "100*x^2"},
            {"model.rayleigh", R"({"ratio": 0.1, "modes": [1, 1]})"}},
           {{"model.forces", "-200*x - 4*x_dot"}},
           {{"model.springs",
             R"([{"on": "x", "rule": "flag", "beta": 1, "stiffness": 200, "yield": 1e4}])"},
            {"model.rayleigh", R"({"ratio": 0.1, "periods": ["pi/5", "pi/5"]})"}}})
    EXPECT_NEAR(observed(run_study(one_storey, forces), "x/mean"), trapezoid_mode(10, 0.1, 0.5, 6),
                1e-12);
}

TEST(Newmark, HasOrderTwoAndTheRightLimitWithOtherForces) {
  Settings model{{"model.potential", "x^4"},
                 {"model.forces", "sin(3*t) - u - x^2*x_dot"},
                 {"model.equations", R"(["du = (2*x_dot - u)*dt"])"},
                 {"time.steps", "64"}};
  EXPECT_NEAR(figure(converge_study(one_storey, model), "fits/final/order/value"), 2, 0.02);
  model.emplace_back("time.steps", "20000");
  const double own = observed(run_study(one_storey, model), "x/mean");
  model.emplace_back("scheme", "rk4");
  EXPECT_NEAR(own, observed(run_study(one_storey, model), "x/mean"), 1e-7);
}

TEST(Newmark, HoldsTheTemperatureOfALinearModelAtAnyStep) {
  const Result result = run_study(one_storey, {{"model.stiffness", "50"},
                                               {"model.damping", "3"},
                                               {"model.temperature", "0.7"},
                                               {"time", R"({"end": 40, "step": 0.5})"},
                                               {"observe", R"({"e": "energy"})"}});
  EXPECT_TRUE(has_mean(result, "e", 0.7));
}

TEST(Newmark, FailsAPathWhoseIterationCannotConverge) {
  const Result result =
      run_study(one_storey, {{"model.stiffness", "1"}, {"model.forces", "-50*sign(x_dot)"}});
  EXPECT_EQ(result.failed_paths(), 1);
  EXPECT_TRUE(mentions(result.warnings().back(), {"newmark's iteration", "moreau"}));
}

// Dense matrices with the modes sin(pi i k / (n + 1)), the masses 2 + 1/k and the frequencies 3 k.
class DenseStructure : public ::testing::Test {
 protected:
  static constexpr int size = 40;

  static double shape(int mode, int place) {
    return std::sqrt(2.0 / (size + 1)) * std::sin(pi * mode * place / (size + 1));
  }

  void SetUp() override {
    for (const bool is_mass : {true, false}) {
      std::string table;
      for (int i = 1; i <= size; ++i) {
        for (int j = 1; j <= size; ++j) {
          double sum = 0;
          for (int k = 1; k <= size; ++k)
            sum += (2 + 1.0 / k) * (is_mass ? 1 : 9 * k * k) * shape(k, i) * shape(k, j);
          table += fmt::format("{}{}", sum, j == size ? '\n' : ',');
        }
      }
      folder_.write(is_mass ? "M.csv" : "K.csv", table);
    }
    folder_.write("wall.json", R"json({
      "model": {
        "type": "mechanical", "coordinates": ["x[1..40]"], "parameters": {"ratio": 0.04},
        "mass": {"file": "M.csv"}, "stiffness": {"file": "K.csv"},
        "rayleigh": {"ratio": "ratio", "modes": [1, 3]},
        "initial": {"x[i] for i in 1..40": "sin(2*pi*i/41)"}
      },
      "time": {"end": 2.05, "step": 0.1},
      "observe": {"x": "at(x7, 2)/sin(2*pi*7/41)"}
    })json");
  }

  Folder folder_;
};

TEST_F(DenseStructure, MovesInItsModeWithRayleighsDamping) {
  Study study = Study::from_file(folder_ / "wall.json");
  const Result result = run(study.set("sweep.ratio", "[0.04, 0.2]"), test_options());
  // Between the frequencies 3 and 9, the ratio at 6 is (27/6 + 6)/12 of theirs.
  EXPECT_NEAR(observed(result, "x/mean", 0), trapezoid_mode(6, 0.035, 0.1, 20), 1e-9);
  EXPECT_NEAR(observed(result, "x/mean", 1), trapezoid_mode(6, 0.175, 0.1, 20), 1e-9);
  EXPECT_TRUE(mentions(check(Study::from_file(folder_ / "wall.json")).text,
                       {"mode 2: 1.0472, with Rayleigh damping of 3.5%", "mode 40: 0.05235"}));
}

TEST_F(DenseStructure, KeepsItsFilesAsARecordsAreKept) {
  const Study study = Study::from_file(folder_ / "wall.json");
  EXPECT_TRUE(mentions(study.json(), {folder_ / "K.csv"}));
  EXPECT_TRUE(refuses([&] { require_savable(study, Command::Run, folder_ / "M.csv"); }, {"M.csv"}));
  EXPECT_TRUE(refuses([&] { check(Study(study).set("model.coordinates", R"(["x[1..39]"])")); },
                      {"40 rows", "39"}));
  EXPECT_TRUE(
      refuses([&] { check(Study(study).set("model.mass", "lognormal(0, 0.1)")); }, {"model.mass"}));
}

TEST(Rayleigh, FindsTheLongestPeriodBesideATinyMass) {
  const Study study =
      make_study(one_storey, {{"model.coordinates", R"(["x", "y"])"},
                              {"model.mass", "[1, 1e-9]"},
                              {"model.stiffness", "[[1000100, -1e6], [-1e6, 1e6]]"},
                              {"model.rayleigh", R"({"ratio": 0.05, "modes": [1, 2]})"}});
  EXPECT_TRUE(mentions(check(study).text, {"mode 1: 0.628319"}));
}

TEST(Rayleigh, KeepsAStiffnessThatVariesWithTheTime) {
  const Result result =
      run_study(one_storey, {{"model.potential", "(100 + 1e-12*t)*x^2"},
                             {"model.rayleigh", R"({"ratio": 0.1, "periods": ["pi/5", "pi/5"]})"}});
  EXPECT_NEAR(observed(result, "x/mean"), trapezoid_mode(10, 0.1, 0.5, 6), 1e-9);
}

Study damped_storey(const std::string& potential, const std::string& stretch) {
  return make_study(
      one_storey,
      {{"model.equations", R"(["dz = -z*dt"])"},
       {"model.potential", potential},
       {"model.springs",
        fmt::format(R"([{{"on": "{}", "rule": "bilinear", "stiffness": 9, "yield": 4}}])",
                    stretch)},
       {"model.stiffness", "3"},
       {"model.rayleigh", R"({"ratio": 0.1, "modes": [1, 1]})"}});
}

TEST(Rayleigh, WarnsWhereTheStiffnessAtRestIsNotOneMatrix) {
  for (const auto& [potential, stretch] :
       {std::pair("z*x^2", "x"), std::pair("cos(t)*x^2", "x"), std::pair("abs(x)^2", "x"),
        std::pair("0", "hypot(x, 2*x)"), std::pair("0", "max(x, 0)"),
        std::pair("0", "sqrt(x^2)")}) {
    const Report report = check(damped_storey(potential, stretch));
    EXPECT_TRUE(mentions(report.json, {"initial-stiffness", "may miss a part"}))
        << potential << stretch;
  }
  const Study braced = damped_storey("(x - sin(t) - z)^2", "hypot(4 + x, 3) - 5");
  EXPECT_EQ(json_at(check(braced).json, "/warnings"), "[]");
  EXPECT_FALSE(mentions(check(damped_storey("max(x - 2, 0)^2", "x")).json, {"initial-stiffness"}));
  EXPECT_TRUE(refuses([] { check(damped_storey("0", "sqrt(x^2)").set("model.initial.x", "0")); },
                      {"springs[0].on", "hypot"}));
}

TEST(Rayleigh, RefusesModesThatAreRandomOrMissing) {
  const auto is_refused = [](const std::string& stiffness, const std::string& modes,
                             const Words& words) {
    return refuses(
        [&] {
          check(make_study(one_storey,
                           {{"model.coordinates", R"(["x", "y"])"},
                            {"model.parameters", R"json({"k": "lognormal(0, 0.1)"})json"},
                            {"model.stiffness", stiffness},
                            {"model.rayleigh", R"({"ratio": 0.05, "modes": )" + modes + "}"}}));
        },
        words);
  };
  EXPECT_TRUE(is_refused("k", "[1, 2]", {"random", "periods"}));
  EXPECT_TRUE(is_refused("[[1, -1], [-1, 1]]", "[1, 2]", {"mode 1 has no positive stiffness"}));
  EXPECT_TRUE(is_refused("3", "[1, 3]", {"modes[1]"}));
  EXPECT_TRUE(is_refused("[[2, -1], [0, 1]]", "[1, 2]", {"symmetric"}));
}

}  // namespace
}  // namespace stiction::test
