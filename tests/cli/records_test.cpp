// "spectrum" and "identify" on a record, as a user runs them.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "host/result/json.hpp"
#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr double pi = std::numbers::pi;

class RecordCommands : public ::testing::Test {
 protected:
  RecordCommands() {
    std::string sine = "time,acceleration\n";
    for (int i = 0; i <= 1000; ++i) {
      sine += fmt::format("{},{}\n", i / 100.0, std::sin(2 * pi * i / 100));
    }
    folder_.write("sine.csv", sine);

    // A spring of 2 beside an element of stiffness 30 and threshold 12. The worn one degrades.
    std::string loop = "Specimen 4\nStroke (mm);Load (kN);Worn;Reversed;Still\n";
    double u = 0;
    double previous = 0;
    for (int i = 0; i < 2500; ++i) {
      const double x = 1.5 * std::sin(i / 100.0);
      u = std::clamp(u + x - previous, -0.4, 0.4);
      previous = x;
      const double force = 2 * x + 30 * u;
      loop += fmt::format("{};{};{};{};1\n", x, force, force * (1 - i / 3000.0), -force);
    }
    std::replace(loop.begin(), loop.end(), '.', ',');
    folder_.write("loop.csv", loop);
  }

  [[nodiscard]] Verdict refused(const std::vector<std::string>& arguments,
                                const Words& words) const {
    const Outcome outcome = run_cli(folder_, arguments);
    if (outcome.status != 2) return ::testing::AssertionFailure() << "status " << outcome.status;
    return mentions(outcome.err, words);
  }

  Folder folder_;
};

TEST_F(RecordCommands, SpectrumOfASine) {
  const Outcome outcome = run_cli(
      folder_, {"spectrum", "sine.csv", "--periods", "0.5,1,2", "--scale", "-3", "-o", "s.csv"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(mentions(outcome.out, {"pseudo-acceleration", "0.727061", "1001"}));
  const Csv table(folder_.read("s.csv"));
  const std::vector<double> expected{0.01024661, 0.24235381, 0.08195303};
  ASSERT_EQ(table.rows(), 3U);
  for (std::size_t i = 0; i < 3; ++i) {
    const double omega = 2 * pi / table.numbers("period")[i];
    const double displacement = table.numbers("displacement")[i];
    EXPECT_NEAR(displacement / 3, expected[i], 1e-8);
    EXPECT_NEAR(table.numbers("pseudo_velocity")[i], omega * displacement, 1e-12);
    EXPECT_NEAR(table.numbers("pseudo_acceleration")[i], omega * omega * displacement, 1e-12);
    EXPECT_EQ(table.numbers("peak_ground")[i], 3);
  }
  const Result by_default = record_spectrum(folder_ / "sine.csv");
  EXPECT_EQ(figure(by_default, "periods/0"), 0.01);
  EXPECT_EQ(figure(by_default, "periods/90"), 10);
  EXPECT_EQ(figure(by_default, "damping"), 0.05);
}

TEST_F(RecordCommands, SpectrumRefusesWhatIsImpossible) {
  folder_.write("a.VT2",
                "A\nB\nVELOCITY TIME SERIES IN UNITS OF CM/S\nNPTS= 2, DT= .01 SEC\n1 2\n");
  folder_.write("d.csv", "t,Displacement\n0,1\n1,2\n");
  EXPECT_TRUE(refused({"spectrum", "a.VT2"}, {"line 3", "velocity record"}));
  EXPECT_TRUE(refused({"spectrum", "d.csv"}, {"line 1", "displacement record"}));
  EXPECT_TRUE(refused({"spectrum", "sine.csv", "--periods", "1,0"}, {"--periods", "peak_ground"}));
  EXPECT_TRUE(refused({"spectrum", "sine.csv", "--damping", "5"}, {"--damping", "0.05"}));
  EXPECT_TRUE(refused({"spectrum", "sine.csv", "--scale", "0"}, {"--scale"}));
  EXPECT_TRUE(refused({"spectrum", "sine.csv", "--scale", "1e308"}, {"overflows"}));
  const std::string before = folder_.read("sine.csv");
  EXPECT_TRUE(refused({"spectrum", "sine.csv", "-o", "./sine.csv"}, {"would be lost"}));
  EXPECT_EQ(folder_.read("sine.csv"), before);
}

TEST_F(RecordCommands, AnIdentifiedModelRuns) {
  const Result result = identify(folder_ / "loop.csv", {"stroke", "2"});
  EXPECT_TRUE(result.warnings().empty());
  EXPECT_TRUE(mentions(result.text(), {"slips at", "2500 of 2500"}));
  const Csv table(result.csv());
  EXPECT_EQ(table.cells("quantity")[3], "threshold");
  EXPECT_NEAR(table.numbers("value")[3], 12, 1e-6);
  const result::Json entry = result::Json::parse(result.json())["results"][0];
  EXPECT_FALSE(entry["model"].contains("damping"));
  EXPECT_EQ(entry["loop"]["fitted"].size(), 2000U);

  // A sudden load of 9 first stops the mass where 9 x = x^2 + 12 (x - 0.2).
  const Result pushed = run_study(
      R"json({"time": {"end": 1, "steps": 1e5}, "observe": {"peak": {"max": "x"}}, "model": )json" +
          entry["model"].dump() + "}",
      {{"model.force", "9"}});
  EXPECT_NEAR(observed(pushed, "peak/mean"), (std::sqrt(9 + 9.6) - 3) / 2, 1e-3);
}

TEST_F(RecordCommands, IdentifySaysWhenTheFitIsPoor) {
  const Outcome worn = run_cli(folder_, {"identify", "loop.csv", "--x", "1", "--force", "Worn"});
  EXPECT_EQ(worn.status, 0);
  EXPECT_TRUE(mentions(worn.err, {"fits only in part", "r_squared is 0."}));
  EXPECT_TRUE(mentions(run_cli(folder_, {"identify", "loop.csv", "--x", "1", "--force", "4"}).err,
                       {"wrong sign"}));
}

TEST_F(RecordCommands, IdentifyRefusesColumnsThatCannotServe) {
  EXPECT_TRUE(
      refused({"identify", "loop.csv", "--x", "1", "--force", "Warn"}, {"Did you mean \"Worn\""}));
  EXPECT_TRUE(refused({"identify", "loop.csv", "--x", "1", "--force", "stroke"}, {"given twice"}));
  EXPECT_TRUE(
      refused({"identify", "loop.csv", "--x", "5", "--force", "2"}, {"Still", "never changes"}));
  EXPECT_TRUE(refused({"identify", "loop.csv", "--x", "1", "--force", "2", "--t", "4"},
                      {"line 4", "backwards"}));
  folder_.write("short.csv", "0,0\n1,2\n");
  EXPECT_TRUE(refused({"identify", "short.csv", "--x", "1", "--force", "2"}, {"too few"}));
}

TEST_F(RecordCommands, BothCanBeInterrupted) {
  const std::atomic<bool> stop = true;
  EXPECT_THROW(record_spectrum(folder_ / "sine.csv", {}, {.interrupt = &stop}), Interrupted);
  EXPECT_THROW(identify(folder_ / "loop.csv", {"1", "2"}, {.interrupt = &stop}), Interrupted);
}

TEST(SpectrumTables, PutTheSweepFirstAndErrorsBesideTheirMeans) {
  const result::Json entry = result::Json::parse(R"json({"point": {"period": 2}, "paths": 9,
    "failed": 1, "points": 11, "damping": 0.05,
    "periods": [0.5], "displacement": [1.5], "displacement_stderr": [0.25],
    "pseudo_velocity": [2], "pseudo_velocity_stderr": [null], "pseudo_acceleration": [3],
    "pseudo_acceleration_stderr": [0.5], "peak_ground": 4, "peak_ground_stderr": 0.75})json");
  result::Json file = result::Json::parse(R"json({"format": 1, "version": "0", "study": {},
    "command": "spectrum", "warnings": [],
    "execution": {"backend": "cpu", "threads": 1, "seconds": {}}})json");
  file["results"] = {entry, entry};
  file["results"][1]["point"]["period"] = 7;
  const Result result = Result::from_json(file.dump());
  EXPECT_EQ(result.csv(),
            "sweep.period,period,displacement,displacement_stderr,pseudo_velocity,"
            "pseudo_velocity_stderr,pseudo_acceleration,pseudo_acceleration_stderr,peak_ground,"
            "peak_ground_stderr,damping,paths,failed\n"
            "2,0.5,1.5,0.25,2,,3,0.5,4,0.75,0.05,9,1\n7,0.5,1.5,0.25,2,,3,0.5,4,0.75,0.05,9,1\n");
  EXPECT_TRUE(mentions(result.text(), {"1.50 ± 0.25", "4.00 ± 0.75", "failed"}));
}

}  // namespace
}  // namespace stiction::test
