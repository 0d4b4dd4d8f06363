// The CPU backend: SIMD lanes, on one thread for each core.
#pragma once

#include "host/backend/backend.hpp"
#include "host/jit/cpu_target.hpp"

namespace stiction::backend {

// The cores that this process may use.
std::size_t available_cores();

// The processor's name and the target's, as in "AMD EPYC, avx2".
std::string cpu_name(const jit::CpuTarget& target);

std::unique_ptr<Backend> make_cpu_backend(std::size_t threads, const jit::CpuTarget& target);

}  // namespace stiction::backend
