// Reading a study as a command needs it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/study.hpp"
#include "host/model/tracking.hpp"

namespace stiction::model {

// A variant whose model and grid are known, and the means to add to it.
struct Draft {
  const Study& study;
  Scope& scope;
  Tracking& tracking;
  Variant& variant;
};

// A key of the study that holds one command's settings, and the keys within it.
struct Section {
  std::string key;
  std::vector<std::string> settings;
};

// What a command asks of a study. The functions are optional, and throw InputError.
struct Reading {
  enum class Sensitivities { Given, Ignored, WarnedOf };

  Sensitivities sensitivities = Sensitivities::WarnedOf;
  bool has_series = true;
  bool observes_state_by_default = true;
  bool chooses_steps = false;  // the study's grid is only its coarsest
  bool pools_need_one_grid = false;
  bool needs_accelerations = false;       // of the records that its equations use
  std::string_view why_not_matched = {};  // if it cannot take matched increments

  // Before any model is read.
  void (*check_settings)(const Study& study) = nullptr;

  // After the user's observables.
  void (*add_observables)(const Draft& draft) = nullptr;

  // For a command that takes each path on several grids: sets Variant::convergence.
  void (*couple_grids)(const Draft& draft) = nullptr;

  // For a command that drives a system of its own with the study's inputs, in place of the study's
  // dynamics, scheme and observables. The first is called before the grid is read.
  void (*declare_own_model)(Scope& scope, const Field& model) = nullptr;
  void (*finish_own_model)(const Draft& draft) = nullptr;
};

std::vector<std::string> study_keys(std::span<const Section> sections);

// `sections` are those of all commands. Throws InputError.
Study read_study(const Field& root, const Reading& reading, std::span<const Section> sections,
                 const RecordLoader& load_record);

}  // namespace stiction::model
