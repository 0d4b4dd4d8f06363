// What "run" finds at one sweep point.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/result/result.hpp"
#include "host/stats/proportion.hpp"

namespace stiction::commands {

struct Series {
  std::vector<double> t;
  std::vector<double> mean;
  std::vector<double> standard_error;
  std::vector<double> variance;

  void describe(result::Fields& fields);
};

struct Histogram {
  std::vector<double> edges;
  std::vector<std::int64_t> counts;
  std::int64_t below = 0;
  std::int64_t above = 0;

  [[nodiscard]] double total() const;
  [[nodiscard]] double share_outside() const;
  // Of probability, in each bin.
  [[nodiscard]] std::vector<double> densities() const;

  void describe(result::Fields& fields);
};

struct Quantile {
  double p = stats::none;
  double value = stats::none;
  double resolution = stats::none;

  void describe(result::Fields& fields);
};

// What is not asked for is behind a pointer or empty, since a sweep may have a million of these.
struct Observed {
  std::string name = {};
  stats::Estimate mean = {};
  double variance = stats::none;
  double min = stats::none;
  double max = stats::none;
  std::optional<stats::Interval> interval = {};     // of a condition
  std::optional<stats::Estimate> probability = {};  // that a path has a value
  std::unique_ptr<Histogram> histogram = {};
  std::vector<Quantile> quantiles = {};
  std::vector<result::NamedMean> sensitivities = {};
  std::unique_ptr<Series> series = {};

  void describe(result::Fields& fields);
};

struct RunEntry : result::Entry {
  std::vector<Observed> observables;

  void describe(result::Fields& fields) override;
};

}  // namespace stiction::commands
