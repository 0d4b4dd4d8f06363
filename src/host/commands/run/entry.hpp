// What "run" finds at one sweep point.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/commands/shared/audited.hpp"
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

struct Derivative {
  enum class Method { Pathwise, Difference };
  static constexpr std::array<std::string_view, 2> method_names{"pathwise", "difference"};

  std::string name = {};
  stats::Estimate estimate = {};
  std::optional<Method> method = {};  // results of version 0.1 have none
  bool has_heavy_tail = false;        // only while the run lasts

  [[nodiscard]] std::string method_name() const {
    return std::string(method ? method_names.at(static_cast<std::size_t>(*method)) : "");
  }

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
  std::optional<stats::Estimate> rate = {};         // of a first time
  std::optional<Audited> audit = {};
  std::unique_ptr<Histogram> histogram = {};
  std::vector<Quantile> quantiles = {};
  std::vector<Derivative> sensitivities = {};
  std::unique_ptr<Series> series = {};
  std::vector<double> by_record = {};  // the means, of a pool

  void describe(result::Fields& fields);
};

// Where it has a `y`, that varies fastest in the other lists.
struct ObservedCurve {
  enum class Kind { Correlation, Psd, Density, ResponseSpectrum };
  static constexpr std::array<std::string_view, 4> kind_names{"correlation", "psd", "density",
                                                              "response_spectrum"};

  std::string name = {};
  Kind kind = Kind::Correlation;
  Verdict verdict = Verdict::Unchecked;
  std::string x_label = {};
  std::string y_label = {};
  std::vector<double> x = {};
  std::vector<double> y = {};
  std::vector<double> mean = {};
  std::vector<double> standard_error = {};
  std::vector<double> bias = {};
  std::optional<double> outside = {};  // the share of the time beyond a density's range

  void describe(result::Fields& fields);
};

struct Derived {
  std::string name = {};
  stats::Estimate estimate = {};
  Audited audit = {};

  // Only while the run lasts: its slope in each statistic that it uses, and why it has no error.
  std::vector<double> slopes = {};
  bool has_lost_digits = false;

  void describe(result::Fields& fields);
};

struct RunEntry : result::Entry {
  std::vector<Observed> observables;
  std::vector<ObservedCurve> curves;
  std::vector<Derived> derived;

  void describe_observed(result::Fields& fields);
  void describe(result::Fields& fields) override;
  [[nodiscard]] bool is_sound() const override;
};

}  // namespace stiction::commands
