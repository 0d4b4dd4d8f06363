// The Prandtl model that "identify" finds, and how well it fits.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/result/result.hpp"

namespace stiction::commands {

struct FittedElement {
  double stiffness = stats::none;
  double threshold = stats::none;

  // The displacement at which it starts to slide.
  [[nodiscard]] double slip() const { return threshold / stiffness; }

  void describe(result::Fields& fields) {
    fields.field("stiffness", stiffness);
    fields.field("threshold", threshold);
  }
};

// As a study takes it.
struct FittedModel {
  std::string type = "prandtl";
  double stiffness = stats::none;
  double cubic = stats::none;
  std::optional<double> damping;
  std::vector<FittedElement> elements;

  void describe(result::Fields& fields) {
    fields.field("type", type);
    fields.field("stiffness", stiffness);
    fields.field("cubic", cubic);
    fields.field("damping", damping);
    fields.list("elements", "element", elements);
  }
};

// What the fit has chosen for itself.
struct FitChoices {
  std::int64_t first_sample = 1;
  std::int64_t averaged = 1;
  std::int64_t x_smoothing = 0;
  std::int64_t v_smoothing = 0;
  double largest_slip = stats::none;

  void describe(result::Fields& fields) {
    fields.field("first_sample", first_sample);
    fields.field("averaged", averaged);
    fields.field("x_smoothing", x_smoothing);
    fields.field("v_smoothing", v_smoothing);
    fields.field("largest_slip", largest_slip);
  }
};

// Enough of the samples to draw.
struct DrawnLoop {
  std::vector<double> x;
  std::vector<double> force;
  std::vector<double> fitted;

  void describe(result::Fields& fields) {
    fields.field("x", "sample", x);
    fields.field("force", "sample", force);
    fields.field("fitted", "sample", fitted);
  }
};

// The largest size of the force over the record.
struct Strength {
  double measured = stats::none;
  double fitted = stats::none;

  void describe(result::Fields& fields) {
    fields.field("measured", measured);
    fields.field("fitted", fitted);
  }
};

struct IdentifyEntry final : result::Entry {
  FittedModel model;
  double r_squared = stats::none;
  double rms_residual = stats::none;
  double measured_work = stats::none;
  double fitted_work = stats::none;
  double force_offset = stats::none;
  std::int64_t samples = 0;
  std::int64_t samples_fitted = 0;
  std::optional<double> largest_residual;  // results of version 0.1 have neither
  std::optional<Strength> strength;
  FitChoices chosen;
  DrawnLoop loop;

  void describe(result::Fields& fields) override {
    fields.field("model", model);
    fields.field("r_squared", r_squared);
    fields.field("rms_residual", rms_residual);
    fields.field("largest_residual", largest_residual);
    fields.field("strength", strength);
    fields.group("work", [&] {
      fields.field("measured", measured_work);
      fields.field("fitted", fitted_work);
    });
    fields.field("force_offset", force_offset);
    fields.field("samples", samples);
    fields.field("samples_fitted", samples_fitted);
    fields.field("chosen", chosen);
    fields.field("loop", loop);
  }
};

}  // namespace stiction::commands
