// Finding out when a path failed. Noise is a pure function of the path, so the path is simply run
// again.
#pragma once

#include <string>

#include "host/model/experiment.hpp"
#include "host/runtime/engine.hpp"

namespace stiction::commands {

// A sentence such as "Path 17 turned non-finite at t = 0.5."
std::string explain_failure(const runtime::Engine& engine, const model::Variant& variant,
                            const backend::Job& job, std::size_t point, std::uint64_t path);

// The share of steps whose solve may miss with no warning, and the end of that warning's sentence.
double tolerated_fallbacks(const model::Model& model);
std::string_view fallback_advice(const model::Model& model);

}  // namespace stiction::commands
