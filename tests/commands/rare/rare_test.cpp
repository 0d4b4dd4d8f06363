// Rare events, against closed forms and against Markov chains that are solved here.
#include <cmath>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

// The bridge makes its first passages exact at any step.
constexpr std::string_view drifting = R"json({
  "model": {
    "parameters": {"mu": 1.5, "sigma": 0.8, "level": 2.6},
    "equations": ["dx = -mu*dt + sigma*dW"]
  },
  "time": {"end": 2, "steps": 40},
  "bridge": true,
  "rare": {"target": "x >= level", "score": "x"}
})json";

double passage_by(double time, double mu = 1.5, double level = 2.6) {
  constexpr double sigma = 0.8;
  const double spread = sigma * std::sqrt(time);
  return normal_below((-level - mu * time) / spread) +
         std::exp(-2 * mu * level / (sigma * sigma)) * normal_below((mu * time - level) / spread);
}

// It rises at the rate 0.6, and falls at the rate 1.7.
constexpr std::string_view queue = R"json({
  "model": {
    "parameters": {"top": 12},
    "equations": ["dn = 0"],
    "events": [{"rate": "0.6*(n < top)", "set": {"n": "n + 1"}},
               {"rate": "1.7*(n > 0)*(n < top)", "set": {"n": "n - 1"}}]
  },
  "time": {"end": 60, "step": 0.25},
  "rare": {"target": "n >= top", "score": "n", "restart": true}
})json";

double mean_time_of_queue(int top) {
  double sum = 0;
  double one_up = 0;
  for (int n = 0; n < top; ++n) sum += one_up = (1 + 1.7 * one_up) / 0.6;
  return sum;
}

Result rare_study(std::string_view json, const Settings& settings = {}, bool audits = false) {
  Options options = test_options();
  options.audit = audits;
  return rare(make_study(json, settings), options);
}

Verdict has_probability(const Result& result, double expected, std::size_t point = 0) {
  return within_errors(figure(result, "probability", point), expected,
                       figure(result, "stderr", point));
}

Verdict warns(const Result& result, const Words& words) {
  return mentions(json_at(result.json(), "/diagnostics"), words);
}

std::string field(const Result& result, const std::string& key) {
  return json_at(result.json(), "/results/0/" + key);
}

TEST(Rare, IsUnbiasedAndItsIntervalsCover) {
  constexpr int seeds = 100;
  const double exact = passage_by(2);
  Values estimates;
  double covered = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    const Result result =
        rare_study(drifting, {{"seed", std::to_string(seed)}, {"rare.relative_error", "0.2"}});
    estimates.push_back(figure(result, "probability"));
    covered += std::abs(estimates.back() - exact) < 2 * figure(result, "stderr") ? 1 : 0;
  }
  EXPECT_TRUE(within_errors(mean_of(estimates), exact, standard_error_of(estimates)));
  EXPECT_LT(standard_error_of(estimates), 0.01 * exact);
  EXPECT_GE(covered, 87);
}

TEST(Rare, ReachesTheErrorAtEachPointOfASweepWithFarLessWork) {
  const Result result = rare_study(
      drifting, {{"sweep", R"({"level": [0.1, 2.6, 4]})"}, {"rare.relative_error", "0.03"}});
  const Values levels{0.1, 2.6, 4};
  for (std::size_t i = 0; i < levels.size(); ++i) {
    EXPECT_TRUE(has_probability(result, passage_by(2, 1.5, levels[i]), i));
    EXPECT_LE(figure(result, "stderr", i), 0.03 * figure(result, "probability", i));
    EXPECT_EQ(figure(result, "work", i), (figure(result, "replicas", i) + 1) * 1024 * 40);
  }
  EXPECT_EQ(figure(result, "replicas", 0), 32);
  EXPECT_GT(figure(result, "replicas", 2), 32);
  EXPECT_GT(figure(result, "plain_work", 2), 1000 * figure(result, "work", 2));
  EXPECT_EQ(result.warnings(), Words());
  EXPECT_EQ(Csv(result.csv()).numbers("probability")[1], figure(result, "probability", 1));
  EXPECT_TRUE(mentions(figure_data(result), {"probability", "level"}));
}

TEST(Rare, CountsOnlyWhatArrivesBeforeItStops) {
  const double growth = 2 * 1.5 / (0.8 * 0.8);
  const Settings ruin{{"stop", "x <= -0.3"}, {"time", R"({"end": 10, "steps": 250})"}};
  EXPECT_TRUE(has_probability(rare_study(drifting, ruin),
                              std::expm1(0.3 * growth) / std::expm1(2.9 * growth)));
}

TEST(Rare, TakesObservablesTheTimeAndSinglePrecision) {
  const Result result =
      rare_study(drifting, {{"observe", R"({"peak": {"max": "x"}, "idle": "1/0"})"},
                            {"rare.target", "peak >= level"},
                            {"rare.score", "log(x + 0.2*(2 - t))"},
                            {"precision", "single"}});
  EXPECT_TRUE(has_probability(result, passage_by(2)));
  EXPECT_EQ(figure(result, "failed"), 0);
}

TEST(Rare, CopiesKeepTheirRandomParameters) {
  const Result result = rare_study(drifting, {{"mu", "choice(1.2, 1.5, 3)"}});
  EXPECT_TRUE(has_probability(result, (passage_by(2, 1.2) + passage_by(2) + passage_by(2, 3)) / 3));
}

TEST(Rare, CopiesKeepTheirFilters) {
  // The integral of an Ornstein-Uhlenbeck process is Gaussian.
  const Result result = rare_study(R"json({
    "model": {"inputs": {"u": {"filter": "ornstein-uhlenbeck", "variance": 0.7, "time": 0.2}}, "equations": ["dx = u*dt"]},
    "time": {"end": 3, "steps": 150}, "scheme": "heun",
    "rare": {"target": "t >= 3 and x >= 4", "score": "x + 0.2*u*(1 - exp((t - 3)/0.2))"}
  })json");
  EXPECT_TRUE(has_probability(result, normal_below(-4 / std::sqrt(2 * 0.7 * 0.2 * (3 - 0.2)))));
}

TEST(Rare, GivesTheRateOfAQueueWhoseCopiesJumpApart) {
  const Result result = rare_study(queue, {{"rare.relative_error", "0.02"}});
  const double exact = mean_time_of_queue(12);
  EXPECT_TRUE(within_errors(figure(result, "rate"), 1 / exact, figure(result, "rate_stderr")));
  EXPECT_TRUE(
      within_errors(figure(result, "mean_time"), exact, figure(result, "mean_time_stderr")));
  EXPECT_EQ(result.warnings(), Words());
  EXPECT_EQ(json_at(Result::from_json(result.json()).json(), "/results"),
            json_at(result.json(), "/results"));
}

// Its paths wait for the span's end about as long as they run, and each start draws a new drift.
TEST(Rare, LeavesTheWaitForARestartOutOfTheMeanTime) {
  const Result result =
      rare_study(drifting, {{"mu", "choice(-1, -4)"},
                            {"level", "0.7"},
                            {"rare.restart", "true"},
                            {"time", R"({"end": 20, "steps": 200, "burn_in": 5})"}});
  EXPECT_TRUE(within_errors(figure(result, "mean_time"), 0.7 * (1 + 0.25) / 2,
                            figure(result, "mean_time_stderr")));
  EXPECT_LT(figure(result, "mean_time_stderr"), 0.002);
  EXPECT_EQ(result.warnings(), Words());
}

TEST(Rare, WarnsOfARateThatHasNotSettled) {
  const Result early = rare_study(queue, {{"time.end", "8"}});
  EXPECT_TRUE(warns(early, {"not-steady", "higher"}));
  EXPECT_EQ(field(early, "verdict"), R"("unconverged")");
  EXPECT_TRUE(warns(
      rare_study(drifting,
                 {{"rare.restart", "true"}, {"rare.target", "x > t"}, {"rare.max_work", "1"}}),
      {"depends on the time"}));
}

TEST(Rare, WarnsThatAnObservablesStartIsTiedToTheClock) {
  const auto report = [](const std::string& from) {
    return rare_study(queue, {{"observe.load", R"({"integral": "n", "from": )" + from + "}"},
                              {"rare.target", "load > 2"},
                              {"time.end", "12"},
                              {"rare.max_work", "1"}})
        .json();
  };
  EXPECT_TRUE(mentions(report("5"), {"not-steady", "burn_in"}));
  EXPECT_FALSE(mentions(report("0"), {"not-steady"}));
}

TEST(Rare, DoesNotReachAnAnswerBelowAnEventThatItCannotMeet) {
  const auto with_rate = [](const std::string& rate) {
    return rare_study(drifting,
                      {{"model.events", R"([{"rate": )" + rate + R"(, "set": {"x": "x + 9"}}])"}});
  };
  const Result missed = with_rate("8e-7");
  EXPECT_EQ(field(missed, "reached"), "false");
  EXPECT_TRUE(warns(missed, {"events[0]", "too rare"}));
  EXPECT_EQ(field(with_rate("1e-12"), "reached"), "true");
}

TEST(Rare, WarnsWhereItsAuditFindsNoArrival) {
  // Only an unstable step gets there.
  const Result result = rare_study(drifting,
                                   {{"model.equations", R"(["dx = -42*x*dt + sigma*dW"])"},
                                    {"bridge", "false"},
                                    {"rare.target", "abs(x) > 30"},
                                    {"rare.score", "abs(x)"}},
                                   true);
  EXPECT_TRUE(warns(result, {"not-audited", "no path arrived"}));
}

TEST(Rare, WarnsThatARateOverRandomParametersIsNoMeanTime) {
  const Result result = rare_study(queue, {{"top", "choice(6, 10)"}, {"rare.max_work", "1"}});
  EXPECT_TRUE(warns(result, {"unmixed-draws"}));
  EXPECT_EQ(field(result, "verdict"), R"("unconverged")");
}

TEST(Rare, DrawsRatesAgainstTheInverseWhereThatIsStraighter) {
  Study study = Study::from_json(example("kramers-escape"));
  study.set("time.step", "0.2").set("sweep.D", "[0.04, 0.07, 0.15]");
  const Result result = rare(study, test_options());
  EXPECT_TRUE(mentions(figure_data(result), {"1/D"}));
  EXPECT_FALSE(mentions(figure_data(result, {.x = "D", .y = "mean_time"}), {"1/D"}));
}

TEST(Rare, NeverGivesZeroForNoArrival) {
  const Result result =
      rare_study(drifting, {{"rare.score", "-x"}, {"level", "5"}, {"rare.max_work", "3e6"}});
  EXPECT_EQ(field(result, "probability"), "null");
  EXPECT_EQ(field(result, "stderr"), "null");
  EXPECT_EQ(field(result, "reached"), "false");
  EXPECT_LE(figure(result, "work"), 3e6);
  EXPECT_TRUE(warns(result, {"no-arrival", "score"}));
}

TEST(Rare, WarnsOfAPoorScore) {
  const Result aimless =
      rare_study(drifting, {{"rare.score", "min(x, 0.01)"}, {"rare.max_work", "2e7"}});
  EXPECT_TRUE(warns(aimless, {"poor-score", "hold all arrivals"}));
  EXPECT_EQ(field(aimless, "reached"), "false");
  // The replicas agree on half the answer.
  const Settings two_sided{{"mu", "0"}, {"rare.target", "abs(x) >= 5"}, {"rare.max_work", "1"}};
  EXPECT_TRUE(warns(rare_study(drifting, two_sided), {"poor-score", "x = -5"}));
}

TEST(Rare, SaysWhenItsWorkRunsOutOrItsParticlesFail) {
  const Result cut =
      rare_study(drifting, {{"rare.relative_error", "0.001"}, {"rare.max_work", "2e6"}});
  EXPECT_EQ(figure(cut, "replicas"), 47);
  EXPECT_TRUE(warns(cut, {"tolerance-not-reached", "max_work"}));
  const Result failing = rare_study(
      drifting, {{"model.equations", R"(["dx = (0.01*sqrt(2 - x) - mu)*dt + sigma*dW"])"},
                 {"rare.max_work", "1"}});
  EXPECT_TRUE(warns(failing, {"failed-paths"}));
  EXPECT_EQ(field(failing, "reached"), "false");
}

TEST(Rare, FindsTheBiasOfAGridThatMissesCrossings) {
  const Settings precise{{"rare.relative_error", "0.02"}};
  const Result bridged = rare_study(drifting, precise, true);
  EXPECT_TRUE(within_errors(figure(bridged, "bias"), 0, figure(bridged, "bias_stderr")));
  EXPECT_TRUE(bridged.is_sound());
  const Result plain = rare_study(drifting, {precise[0], {"bridge", "false"}}, true);
  EXPECT_TRUE(warns(plain, {"biased", "too low", "bridge"}));
  EXPECT_TRUE(within_errors(figure(plain, "probability") - figure(plain, "bias"), passage_by(2),
                            figure(plain, "bias_stderr")));
  EXPECT_FALSE(plain.is_sound());
}

// At 25 steps Euler's bias and that of the missed crossings nearly cancel between the two grids.
TEST(Rare, DoesNotTrustGridsThatAgreeButMissCrossings) {
  const Result result = rare_study(drifting,
                                   {{"model.equations", R"(["dx = -x*dt + dW"])"},
                                    {"time", R"({"end": 5, "steps": 25})"},
                                    {"level", "3"},
                                    {"bridge", "false"}},
                                   true);
  EXPECT_FALSE(result.is_sound());
  EXPECT_TRUE(warns(result, {"bridge"}));
}

TEST(Rare, WarnsOfATargetThatLooksAhead) {
  EXPECT_TRUE(warns(rare_study(drifting, {{"rare.target", "at(x, 1) > 1"}, {"rare.max_work", "1"}}),
                    {"look-ahead", "t >= 1"}));
}

TEST(Rare, IsCertainOfATargetThatHoldsAtTheStart) {
  const Result result = rare_study(drifting, {{"level", "0"}});
  EXPECT_EQ(figure(result, "probability"), 1);
  EXPECT_TRUE(warns(
      rare_study(drifting, {{"level", "0"}, {"rare.restart", "true"}, {"rare.max_work", "1"}}),
      {"holds at the start"}));
}

TEST(Rare, RefusesWhatItCannotDo) {
  const auto is_refused = [](const Settings& change, const Words& words) {
    return refuses([&] { rare_study(drifting, change); }, words);
  };
  EXPECT_TRUE(is_refused({{"rare", R"({"target": "x > 1"})"}}, {"score"}));
  EXPECT_TRUE(is_refused({{"rare.relative_error", "5"}}, {"rare.relative_error", "0.05 for 5%"}));
  EXPECT_TRUE(is_refused({{"rare.replicas", "1"}}, {"rare.replicas"}));
  EXPECT_TRUE(is_refused({{"sampling", "sobol"}}, {"sampling"}));
  EXPECT_TRUE(is_refused({{"increments", "matched"}}, {"tails"}));
  EXPECT_TRUE(is_refused({{"model.equations", R"(["dx = -mu*dt"])"}}, {"random"}));
  EXPECT_TRUE(is_refused({{"rare.restart", "true"}, {"time.burn_in", "2"}}, {"burn_in"}));
  EXPECT_TRUE(refuses([] { check(make_study(drifting, {{"rare.score", "y"}})); }, {"rare.score"}));
  EXPECT_FALSE(
      mentions(check(make_study(drifting, {{"sweep", R"({"level": [1, 2]})"}})).json, {"idle"}));
}

}  // namespace
}  // namespace stiction::test
