// The "rare" of a study.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "host/study/reading.hpp"

namespace stiction::commands {

struct RareSettings {
  double relative_error = 0.05;
  std::optional<double> most_work = {};  // in path-steps, of each sweep point
  std::uint64_t first_replicas = 32;
  bool restarts = false;
};

// These throw InputError.
RareSettings read_rare_settings(const study::Study& study);
void check_rare_values(const study::Field& section);

// Stops the model's paths at the target, and observes what kernel::particle_column lists.
void observe_particles(const study::Draft& draft);

// Only reads the target and the score, as far as they are given.
void check_rare_expressions(const study::Draft& draft);

// Whether a path keeps a random value from its start until it arrives.
bool keeps_its_draws(const model::Model& model);

// The steps at which the two halves of the time that counts begin.
std::array<std::int64_t, 2> counted_halves(const model::Variant& variant);

}  // namespace stiction::commands
