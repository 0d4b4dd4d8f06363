// How many paths a pilot gets, and at which sweep points. It follows from the study alone, so every
// machine gives the same figures.
#pragma once

#include <span>
#include <vector>

#include "host/backend/job.hpp"
#include "host/study/study.hpp"

namespace stiction::commands {

// What one path of a pilot takes for each of the study's steps.
struct PilotLoad {
  double steps;
  double noise_steps;
};

struct PilotSize {
  std::uint64_t paths = 0;
  std::vector<std::size_t> points = {};  // none if it cannot be afforded
};

// By variant, whose own jobs `runs` are.
std::vector<PilotSize> pilot_sizes(const study::Study& study, std::span<const backend::Job> runs,
                                   PilotLoad load);

// Puts the job on noise that no other has.
void give_own_noise(backend::Job& job, std::string_view name);

}  // namespace stiction::commands
