// Fragility fits, and the suites of records that they are made from.
#include <fmt/format.h>

#include <cmath>

#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view lognormal_capacity = R"json({
  "model": {
    "parameters": {"im": 1, "typical": 2.5, "capacity": "typical*lognormal(0, 0.4)"},
    "equations": ["dx = im*dt"]
  },
  "time": {"end": 1, "steps": 1},
  "paths": 60,
  "sweep": {"im": {"from": 0, "to": 6, "count": 31}},
  "observe": {"fails": "x > capacity", "x": "x"},
  "fragility": {"observable": "fails", "intensity": "im"}
})json";

double fitted(const Result& result, const std::string& field, int curve = 0) {
  return result.number(fmt::format("/fragility/{}/{}", curve, field)).value_or(std::nan(""));
}

TEST(Fragility, FindsALognormalCapacityAtEachOtherSetting) {
  const Result result =
      run_study(lognormal_capacity, {{"paths", "20000"}, {"sweep.typical", "[2.5, 1.5]"}});
  for (const int curve : {0, 1}) {
    EXPECT_TRUE(within_errors(fitted(result, "median", curve),
                              fitted(result, "point/typical", curve),
                              fitted(result, "median_stderr", curve)));
    EXPECT_TRUE(within_errors(fitted(result, "dispersion", curve), 0.4,
                              fitted(result, "dispersion_stderr", curve)));
  }
  EXPECT_EQ(Result::from_json(result.json()).json(), result.json());
  EXPECT_TRUE(mentions(result.csv(Table::Fragility), {"typical,median,median_stderr", "\n1.5,1."}));
  EXPECT_TRUE(mentions(result.text(), {"fragility: median"}));
}

TEST(Fragility, HasErrorsThatMatchTheSpreadOverSeeds) {
  constexpr int seeds = 300;
  Options options = test_options();
  options.context = Context();
  for (const char* noise : {"shared", "independent"}) {
    double median = 0;
    double dispersion = 0;
    for (int seed = 0; seed < seeds; ++seed) {
      const Result result =
          run(make_study(lognormal_capacity, {{"seed", std::to_string(seed)}, {"noise", noise}}),
              options);
      median += std::pow((fitted(result, "median") - 2.5) / fitted(result, "median_stderr"), 2);
      dispersion +=
          std::pow((fitted(result, "dispersion") - 0.4) / fitted(result, "dispersion_stderr"), 2);
    }
    EXPECT_NEAR(std::sqrt(median / seeds), 1, 0.17) << noise;
    EXPECT_NEAR(std::sqrt(dispersion / seeds), 1, 0.2) << noise;
  }
}

TEST(Fragility, IsNullWithAWarningWhereThereIsNoMaximum) {
  for (const auto& [condition, cause] :
       {std::pair("x > 3.1", "overlap"), std::pair("x < capacity", "survival")}) {
    const Result result = run_study(lognormal_capacity, {{"observe.fails", condition}});
    EXPECT_TRUE(std::isnan(fitted(result, "median")));
    EXPECT_TRUE(mentions(result.warnings().back(), {"no fragility curve", cause}));
  }
  for (const auto& [key, value, word] :
       {std::tuple("fragility.observable", "x", "not a condition"),
        std::tuple("fragility.intensity", "typical", "not a swept"),
        std::tuple("sweep.im", "[-1, 1]", "positive")}) {
    const Study study = make_study(lognormal_capacity, {{key, value}});
    EXPECT_TRUE(refuses([&] { check(study); }, {word}));
  }
}

TEST(Fragility, IsNullWhereCollapsingPathsAreLost) {
  const Result result = run_study(
      lognormal_capacity, {{"model.equations", R"(["dx = im*dt + 0*log(1.3*capacity - im)*dt"])"}});
  EXPECT_TRUE(std::isnan(fitted(result, "median")));
  EXPECT_TRUE(mentions(result.warnings().back(), {"no fragility curve", "\"stop\""}));
}

class Suite : public ::testing::Test {
 protected:
  void SetUp() override {
    for (int record = 0; record < 4; ++record) {
      std::string table = record == 3 ? "t,a (cm/s2)\n" : "t,a (g)\n";
      for (int i = 0; i <= 300; ++i)
        table += fmt::format("{},{}\n", 0.01 * i, (record + 1) * std::sin(0.04 * (record + 1) * i));
      folder_.write(fmt::format("{}.csv", record), table);
    }
    folder_.write("ida.json", R"json({
      "model": {
        "type": "mechanical", "coordinates": ["x"], "parameters": {"sa": 1, "w": "2*pi/0.7"},
        "inputs": {"ag": {"file": ["0.csv", "1.csv", "2.csv", "3.csv"], "scale": "sa/psa(ag, 0.7, 0.05)"}},
        "stiffness": "w^2", "damping": "0.1*w", "forces": "-ag"
      },
      "time": {"end": "duration(ag)", "step": 0.001},
      "sweep": {"sa": [1, 2, 3, 4]},
      "pool": ["ag"],
      "observe": {"top": {"max": "w^2*abs(x)"}, "fails": "top > 0.9*peak(ag)"},
      "fragility": {"observable": "fails", "intensity": "sa"}
    })json");
  }

  [[nodiscard]] Study study() const { return Study::from_file(folder_ / "ida.json"); }

  Folder folder_;
};

TEST_F(Suite, ScaledByPsaGivesEachRecordThatResponse) {
  const Result result = run(study(), test_options());
  for (int record = 0; record < 4; ++record)
    EXPECT_NEAR(observed(result, fmt::format("top/by_record/{}", record), 2), 3, 0.01);
  EXPECT_EQ(result.warnings(), Words());
  EXPECT_NEAR(fitted(result, "median"), 1.9, 0.4);
  EXPECT_TRUE(mentions(figure_data(result), {"probability of fails", "16%", "84%"}));
  EXPECT_TRUE(mentions(figure_data(result, {.x = "top", .y = "sa"}), {"50%"}));
}

TEST_F(Suite, WarnsWherePsaMissesThePeak) {
  folder_.write("coarse.csv", "t,a\n0,0\n0.3,2\n0.6,-2\n0.9,0\n");
  const Study coarse = study().set("model.inputs.ag.file", R"(["0.csv", "coarse.csv"])");
  EXPECT_TRUE(mentions(check(coarse).json, {"unresolved-period", "model.inputs.ag"}));
}

TEST_F(Suite, WithRandomPathsIsDrawnAsItsRecordsMeans) {
  const Study random = study().set("model.parameters.w", "uniform(8, 10)").set("paths", "8");
  EXPECT_TRUE(mentions(figure_data(run(random, test_options())), {"84% of the records"}));
}

TEST_F(Suite, GetsNoToleranceFromTheSpreadOfItsRecords) {
  Study coarse = study();
  coarse.set("sweep.sa", "[2]").set("fragility", "{}").set("time.step", "0.06");
  coarse.set(
      "observe",
      R"({"last": "x", "floor": {"response_spectrum": "x_ddot + ag", "periods": [0.4, 0.7]}})");
  coarse.set("derive", R"json({"thrice": "3*mean(last)"})json");
  Options options = test_options();
  options.audit = true;
  const std::string result = run(coarse, options).json();
  EXPECT_EQ(json_at(result, "/results/0/observables/floor/verdict"), R"("biased")");
  EXPECT_EQ(json_at(result, "/results/0/derived/thrice/verdict"), R"("biased")");
}

TEST_F(Suite, ZippedWithItsLevelsHasIndependentOnes) {
  Study cloud = study();
  cloud.set("pool", "[]")
      .set("zip", R"([["ag", "sa"]])")
      .set("observe.fails", "sa == 2 or sa == 4");
  const double error = fitted(run(cloud, test_options()), "median_stderr");
  EXPECT_EQ(error, fitted(run(cloud.set("noise", "independent"), test_options()), "median_stderr"));
}

TEST_F(Suite, WarnsOfMixedUnitsAndOfCrossedComponents) {
  EXPECT_TRUE(mentions(check(study().set("model.inputs.ag.scale", "9.81*sa")).json,
                       {"record-units", "is in g", "is in cm/s^2"}));
  Study two = study();
  two.set("model.inputs.ay", R"({"file": ["1.csv", "2.csv", "0.csv", "0.csv"], "scale": 1})");
  EXPECT_TRUE(mentions(check(two).json, {"crossed-records"}));
  for (const char* zip : {"[]", R"([["ag", "ay"]])"})
    EXPECT_FALSE(mentions(check(two.set("zip", zip)).json, {"crossed-records"}));
}

}  // namespace
}  // namespace stiction::test
