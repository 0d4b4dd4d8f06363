// The CPU backend: SIMD lanes, on one thread for each core.
#pragma once

#include "host/backend/backend.hpp"
#include "host/jit/cpu_target.hpp"

namespace stiction::backend {

// The cores that this process may use.
std::size_t available_cores();

// Equal for two processes of a machine if they may use the same cores.
std::string core_mask();

// Fills the cache, for a target that need not run here.
void precompile_for_cpu(const std::string& source, const jit::CpuTarget& target, jit::Cache& cache);

// The processor's name and the target's, as in "AMD EPYC, avx2".
std::string cpu_name(const jit::CpuTarget& target);

std::unique_ptr<Backend> make_cpu_backend(std::size_t threads, const jit::CpuTarget& target);

}  // namespace stiction::backend
