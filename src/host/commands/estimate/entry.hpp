// What "estimate" finds at one sweep point.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/result/result.hpp"

namespace stiction::commands {

struct MultilevelMean {
  std::string name = {};
  stats::Estimate mean = {};
  double bias = stats::none;
  stats::Estimate order = {};                       // the weak one
  std::optional<stats::Estimate> probability = {};  // that a path has a value

  void describe(result::Fields& fields) {
    fields.mean(mean);
    fields.field("bias", bias);
    fields.value("order", order);
    fields.with_stderr("probability", probability);
  }
};

// What a level adds to one mean.
struct Correction {
  std::string name = {};
  stats::Estimate mean = {};
  double variance = stats::none;

  void describe(result::Fields& fields) {
    fields.mean(mean);
    fields.field("variance", variance);
  }
};

struct LevelWork {
  std::int64_t steps = 0;
  std::int64_t paths = 0;
  std::int64_t failed = 0;
  double work = stats::none;
  std::vector<Correction> observables = {};  // as the entry's

  void describe(result::Fields& fields) {
    fields.field("steps", steps);
    fields.field("paths", paths);
    fields.field("failed", failed);
    fields.field("work", work);
    fields.by_name("observables", observables);
  }
};

struct EstimateEntry final : result::Entry {
  bool reached = false;
  double work = stats::none;
  std::optional<double> pilot_work;  // not in results of 0.1
  double plain_work = stats::none;
  double saving = stats::none;
  std::vector<MultilevelMean> observables;
  std::vector<LevelWork> levels;

  void describe(result::Fields& fields) override {
    describe_paths(fields);
    fields.field("reached", reached);
    fields.field("work", work);
    fields.field("pilot_work", pilot_work);
    fields.field("plain_work", plain_work);
    fields.field("saving", saving);
    fields.by_name("observables", observables);
    fields.list("levels", "level", levels);
    for (const LevelWork& level : levels) {
      fields.require(level.observables.size() == observables.size(),
                     "the levels do not fit the observables");
    }
  }

  [[nodiscard]] bool is_sound() const override { return reached; }
};

}  // namespace stiction::commands
