// What the tests of long and large runs share. They use one study, so that little is compiled.
#pragma once

#include <string>
#include <string_view>

#include "backend/identity.hpp"
#include "host/runtime/checkpoint.hpp"
#include "host/runtime/engine.hpp"
#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {

// It has every kind of statistic, values that may be missing, and a last leaf that is not full.
inline constexpr std::string_view cluster_study = R"json({
  "model": {
    "parameters": {"k": 3, "sigma": 0.7},
    "equations": ["dx = v*dt", "dv = -k*x*dt + sigma*dW"],
    "laws": [{"law": "friction", "on": "v", "threshold": 0.2}]
  },
  "time": {"end": 2, "steps": 600, "outputs": 3},
  "paths": 1400, "seed": 11,
  "sweep": {"sigma": [0.5, 0.7, 1.3]},
  "observe": {
    "peak": {"max": "abs(x)", "histogram": {"range": [0, 1], "bins": 5}, "quantiles": [0.3, 0.9]},
    "exit": {"first_time": "x > 0.2"}
  },
  "converge": {"levels": 2}
})json";

inline const Settings for_estimate{{"estimate.tolerance", "0.05"},
                                   {"sweep.sigma", "[0.5, 0.7]"},
                                   {"time.steps", "150"},
                                   {"paths", "300"}};

// It takes more than one round.
inline const Settings for_rare{
    {"rare",
     R"({"target": "x > 0.9", "score": "k*x^2 + v^2", "replicas": 5, "relative_error": 0.2})"},
    {"sweep.sigma", "[0.6, 0.7]"},
    {"time.steps", "20"}};

inline std::string results_in(std::string_view result) { return json_at(result, "/results"); }
inline std::string results_in(const Result& result) { return results_in(result.json()); }

// The `results` of cluster_study on an engine of the test's own; "" where it does not lead.
std::string results_on(const backend::Backend& backend, const runtime::Control& control,
                       const Settings& settings = {});

// The checkpoint that run() would open for cluster_study.
runtime::Checkpoint checkpoint_at(const std::string& file, const Settings& settings = {});

// How many leaves a checkpoint file holds in the middle of their paths.
std::size_t paused_leaves(const std::string& file);

// A folder that holds cluster_study as study.json.
class ClusterTest : public ::testing::Test {
 protected:
  ClusterTest() { folder.write("study.json", cluster_study); }

  static Words with(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  // It exits with `status`, and says so on standard error alone.
  static Verdict ended(const Outcome& outcome, int status, const Words& words = {}) {
    if (outcome.status == status && (status == 0 || outcome.out.empty())) {
      return mentions(outcome.err, words);
    }
    return ::testing::AssertionFailure() << outcome.status << ": " << outcome.err;
  }

  Folder folder;
  const Words run_words{"run", "study.json", "--backend", "cpu", "--quiet"};
};

}  // namespace stiction::test
