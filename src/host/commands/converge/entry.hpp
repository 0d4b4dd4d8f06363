// What "converge" finds at one sweep point.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "host/result/result.hpp"

namespace stiction::commands {

// In the order of LadderLayout.
inline constexpr std::array<const char*, 3> strong_errors{"sup", "nodes", "final"};

struct StrongError {
  stats::Estimate mean = {};   // of the error's p-th power
  double error = stats::none;  // its p-th root

  void describe(result::Fields& fields) {
    fields.mean(mean);
    fields.field("error", error);
  }
};

struct WeakError {
  std::string name = {};
  stats::Estimate estimate = {};
  std::optional<stats::Estimate> bias = {};  // not in results of 0.1

  void describe(result::Fields& fields) {
    fields.mean(estimate);
    fields.with_stderr("bias", bias);
  }
};

struct LevelErrors {
  std::int64_t steps = 0;
  double step = stats::none;
  std::array<StrongError, strong_errors.size()> strong = {};
  std::vector<WeakError> weak = {};

  void describe(result::Fields& fields) {
    fields.field("steps", steps);
    fields.field("step", step);
    for (std::size_t i = 0; i < strong.size(); ++i) fields.field(strong_errors.at(i), strong.at(i));
    fields.by_name("weak", weak);
  }
};

struct StrongFit {
  stats::Estimate slope = {};
  stats::Estimate order = {};
  stats::Estimate log_corrected = {};
  std::string verdict = {};

  void describe(result::Fields& fields) {
    fields.value("slope", slope);
    fields.value("order", order);
    fields.value("log_corrected", log_corrected);
    fields.field("verdict", verdict);
  }
};

struct WeakFit {
  std::string name = {};
  stats::Estimate order = {};
  std::string verdict = {};

  void describe(result::Fields& fields) {
    fields.value("order", order);
    fields.field("verdict", verdict);
  }
};

struct ConvergeEntry final : result::Entry {
  std::vector<LevelErrors> levels;
  std::array<StrongFit, strong_errors.size()> strong_fits;
  std::vector<WeakFit> weak_fits;  // as each level's `weak`

  void describe(result::Fields& fields) override {
    describe_paths(fields);
    fields.list("levels", "level", levels);
    fields.group("fits", [&] {
      for (std::size_t i = 0; i < strong_fits.size(); ++i)
        fields.field(strong_errors.at(i), strong_fits.at(i));
      fields.by_name("weak", weak_fits);
    });
    for (const LevelErrors& level : levels) {
      fields.require(level.weak.size() == weak_fits.size(), "the levels do not fit the fits");
    }
  }
};

}  // namespace stiction::commands
