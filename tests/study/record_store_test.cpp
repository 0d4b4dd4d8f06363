// A record that a study gives as lists is the same as one from a file.
#include <fmt/format.h>

#include <cmath>

#include "host/api/internals.hpp"
#include "support/program.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view on_a_record = R"json({
  "model": {
    "parameters": {"s": 2},
    "inputs": {"ag": {"scale": "s/peak(ag)"}},
    "equations": ["dx = (ag - x)*dt + 0.1*dW"]
  },
  "time": {"end": "duration(ag)", "steps": 400},
  "paths": 300,
  "spectrum": {"periods": [0.5, 2]}
})json";

class ListedRecords : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string table = "t,a\n";
    for (int i = 0; i <= 200; ++i) {
      samples_.times.push_back(i * 0.01);
      samples_.values.push_back(3 * std::sin(i / 7.0));
      table += fmt::format("{},{}\n", samples_.times.back(), samples_.values.back());
    }
    folder_.write("a.csv", table);
  }

  [[nodiscard]] Study from_file() const {
    return make_study(on_a_record, {{"model.inputs.ag.file", folder_ / "a.csv"}});
  }

  // With "t", with "dt", and by set_record in place of a file.
  [[nodiscard]] std::vector<Study> from_lists() const {
    const auto list = [](const std::vector<double>& numbers) {
      return fmt::format("[{}]", fmt::join(numbers, ", "));
    };
    const Settings::value_type values{"model.inputs.ag.values", list(samples_.values)};
    return {make_study(on_a_record, {values, {"model.inputs.ag.t", list(samples_.times)}}),
            make_study(on_a_record, {values, {"model.inputs.ag.dt", "0.01"}}),
            from_file().set_record("ag", samples_)};
  }

  [[nodiscard]] const Folder& folder() const { return folder_; }

 private:
  TimeSeries samples_;
  Folder folder_;
};

std::string results_of(Command command, const Study& study,
                       const Options& options = test_options()) {
  return json_at(perform(command, study, options).json(), "/results");
}

TEST_F(ListedRecords, GiveTheBitsOfTheFile) {
  for (const Command command : {Command::Run, Command::Spectrum}) {
    const std::string expected = results_of(command, from_file());
    for (const Study& study : from_lists()) EXPECT_EQ(results_of(command, study), expected);
  }
}

TEST_F(ListedRecords, AreSweptOverTheirScalesAndReadOnce) {
  const auto scaled = [](Study study) { return study.set("model.inputs.ag.scale", "[1, 3]"); };
  const Study study = scaled(from_lists()[1]);
  EXPECT_EQ(results_of(Command::Run, study), results_of(Command::Run, scaled(from_file())));
  const auto variants = checked_study(study, Command::Run).variants;
  EXPECT_EQ(variants.at(0).model.graph->signals(), variants.at(1).model.graph->signals());
}

TEST_F(ListedRecords, StayInTheResultAndTellCheckpointsApart) {
  Options options = test_options();
  options.checkpoint = folder() / "checkpoint";
  Study study = from_lists()[0];
  const Result first = run(study, options);
  EXPECT_EQ(results_of(Command::Run, Study::from_json(first.json()), options),
            json_at(first.json(), "/results"));
  study.set("model.inputs.ag.values.5", "0");
  EXPECT_TRUE(refuses([&] { run(study, options); }, {"another study", "values.5"}));
}

TEST_F(ListedRecords, AreSummedUpByCheck) {
  const std::string text = check(from_lists()[0]).text;
  EXPECT_TRUE(mentions(text, {"ag: 201 samples from t = 0 to 2, scale"}));
  EXPECT_LT(text.size(), 1000U);
}

TEST_F(ListedRecords, RefuseMixedFormsAndBadLists) {
  const auto is_refused = [](const std::string& keys, const Words& words) {
    return refused("model.inputs.a", "{" + keys + "}", words);
  };
  EXPECT_TRUE(
      is_refused(R"("values": [1, 2], "dt": 1, "file": "a.csv")", {"inputs.a:", "only one"}));
  EXPECT_TRUE(is_refused(R"("values": [1, 2], "filter": "band-pass")", {"inputs.a:", "only one"}));
  EXPECT_TRUE(is_refused(R"("values": [1, 2], "dt": 1, "t": [0, 1])", {"in one way"}));
  EXPECT_TRUE(is_refused(R"("values": [1, 2])", {"\"t\"", "\"dt\""}));
  EXPECT_TRUE(is_refused(R"("t": [0, 1])", {"\"values\" is missing"}));
  EXPECT_TRUE(
      is_refused(R"("values": [1, 2], "dt": 1, "column": 2)", {"a.column:", "unknown key"}));
  EXPECT_TRUE(is_refused(R"("values": [1, 2], "dt": 0)", {"a.dt:", "positive"}));
  EXPECT_TRUE(is_refused(R"("values": [1, 2, 3], "dt": 1e308)", {"sample 2", "finite"}));
  EXPECT_TRUE(is_refused(R"("values": [1, null], "dt": 1)", {"a.values[1]:", "a number"}));
  EXPECT_TRUE(is_refused(R"("values": 1, "dt": 1)", {"a.values:", "a list"}));
  EXPECT_TRUE(is_refused(R"("values": [1], "dt": 1)", {"1 sample"}));
  EXPECT_TRUE(is_refused(R"("values": [1, 2], "t": [0, 1, 2])", {"3 times and 2 values"}));
  EXPECT_TRUE(is_refused(R"("values": [1, 2], "t": [1, 1])", {"sample 1", "in order"}));
}

}  // namespace
}  // namespace stiction::test
