// What "rare" finds at one sweep point.
#pragma once

#include "host/commands/shared/audited.hpp"
#include "host/result/result.hpp"

namespace stiction::commands {

// Its `paths` are the particles of all replicas.
struct RareEntry final : result::Entry {
  bool is_rate = false;
  stats::Estimate estimate;  // the probability, or the rate
  stats::Estimate mean_time;
  bool reached = false;
  Audited audit;
  double work = stats::none;
  double audit_work = 0;
  double plain_work = stats::none;
  std::int64_t replicas = 0;
  double effective_replicas = stats::none;
  std::int64_t span = 0;

  [[nodiscard]] const char* figure_name() const { return is_rate ? "rate" : "probability"; }

  void describe(result::Fields& fields) override {
    fields.field("paths", paths);
    fields.field("failed", failed);
    is_rate = fields.has("rate", is_rate);
    fields.field(figure_name(), estimate.value);
    fields.field(is_rate ? "rate_stderr" : "stderr", estimate.standard_error);
    if (is_rate) {
      fields.field("mean_time", mean_time.value);
      fields.field("mean_time_stderr", mean_time.standard_error);
    }
    fields.field("reached", reached);
    fields.field("bias", audit.bias.value);
    fields.field("bias_stderr", audit.bias.standard_error);
    fields.choice("verdict", audit.verdict, verdict_names);
    fields.field("work", work);
    fields.field("audit_work", audit_work);
    fields.field("plain_work", plain_work);
    fields.field("replicas", replicas);
    fields.field("effective_replicas", effective_replicas);
    fields.field("span", span);
  }

  [[nodiscard]] bool is_sound() const override {
    return reached && audit.verdict == Verdict::Sound;
  }
};

}  // namespace stiction::commands
