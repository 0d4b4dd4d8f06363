// Reading a study as a command needs it.
#pragma once

#include <any>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/tracking.hpp"
#include "host/study/model_reader.hpp"
#include "host/study/study.hpp"

namespace stiction::study {

// A variant whose dynamics and grid are known, and the means to add to it.
struct Draft {
  const Study& study;
  const model::Timing& timing;
  Scope& scope;
  model::Builder& builder;
  model::Tracking& tracking;
  std::optional<model::Convergence>& convergence;
  std::any& command_data;
};

// A key of the study that holds one command's settings, and the keys within it.
struct Section {
  std::string key;
  std::vector<std::string> settings;

  // Refuses a bad value among those given. What is missing may yet come from the command line.
  void (*check_values)(const Field& section) = nullptr;
  // The same for those that are expressions of the model, once it has been read.
  void (*check_expressions)(const Draft& draft) = nullptr;
};

// What a command asks of a study. The functions are optional, and throw InputError.
struct Reading {
  enum class Sensitivities { Given, Ignored, WarnedOf };

  Sensitivities sensitivities = Sensitivities::WarnedOf;
  bool has_series = true;
  bool observes_state_by_default = true;
  // It stops paths by a condition of its own, and takes only the observables that it names.
  bool has_target = false;
  bool chooses_steps = false;  // the study's grid is only its coarsest
  bool pools_need_one_grid = false;
  bool needs_accelerations = false;       // of the records that its equations use
  std::string_view why_not_matched = {};  // if it takes neither matched increments nor Sobol points

  // Before any model is read.
  void (*check_settings)(const Study& study) = nullptr;

  // After the user's observables.
  void (*add_observables)(const Draft& draft) = nullptr;

  // For a command that takes each path on several grids: sets Draft::convergence.
  void (*couple_grids)(const Draft& draft) = nullptr;

  // For a command that drives a system of its own with the study's inputs, in place of the study's
  // dynamics, scheme and observables. It builds up to the stage Laws, and gives the function that
  // builds the rest once the grid is known.
  using Finish = std::function<void(const Draft& draft)>;
  Finish (*read_own_model)(ModelReader& reader, const Study& study) = nullptr;
};

std::vector<std::string> study_keys(std::span<const Section> sections);

// `sections` are those of all commands. Throws InputError.
Study read_study(const Field& root, const Reading& reading, std::span<const Section> sections,
                 const FileLoader& loader);

}  // namespace stiction::study
