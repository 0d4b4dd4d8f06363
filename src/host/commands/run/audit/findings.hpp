// The audit's warnings: for each observable, its worst sweep point and what to do about it.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "host/commands/run/audit/verdict.hpp"
#include "host/study/study.hpp"

namespace stiction::commands {

// What it gives does not depend on the order of the calls, which may come from several threads.
class Findings {
 public:
  // What a pilot finds at an `unresolved` entry means nothing, and is not warned of.
  Findings(const study::Study& study, std::vector<bool> unresolved)
      : study_(study), unresolved_(std::move(unresolved)), judged_(study.sweep.entries()) {}

  [[nodiscard]] bool is_unresolved(std::size_t entry) const { return unresolved_[entry]; }

  // Of the variant's observable of that number, in the entry that `point` is the first of.
  void add(const model::Variant& variant, std::size_t point, std::size_t observable,
           const Finding& finding);
  void add(const model::Variant& variant, std::size_t point, const ObservedCurve& curve,
           const Finding& finding);
  void add(const model::Variant& variant, std::size_t point, const Derived& derived,
           const Finding& finding);
  void add_if_censored(std::size_t point, const Observed& observed);

  // Whether a pilot has given its verdicts on the entry.
  void mark_judged(std::size_t entry);
  [[nodiscard]] bool is_judged(std::size_t entry) const { return judged_[entry]; }

  [[nodiscard]] std::vector<Diagnostic> warnings() const;

 private:
  void add(const model::Variant& variant, std::size_t point, const std::string& name,
           const std::function<std::string()>& describe, const Finding& finding);

  // Keeps the diagnostic that `make` gives, if this is the worst of its code and observable.
  void keep_worst(const std::string& code, const std::string& observable, std::size_t point,
                  double severity, const std::function<std::string()>& make);

  struct Worst {
    double severity = 0;
    std::size_t point = 0;
    std::string message;
    std::size_t points = 0;
  };

  const study::Study& study_;
  std::vector<bool> unresolved_;
  std::mutex mutex_;
  std::vector<bool> judged_;
  std::map<std::string, std::map<std::string, Worst>> worst_;  // by code, then observable
};

}  // namespace stiction::commands
