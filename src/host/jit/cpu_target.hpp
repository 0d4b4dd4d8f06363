// The instruction sets that CPU kernels are compiled for.
#pragma once

#include <string>
#include <vector>

namespace stiction::jit {

// The flags name each feature, never "native", so that a cache shared between different processors
// cannot hand one of them an instruction that it lacks.
struct CpuTarget {
  std::string name;
  int vector_bytes;
  std::vector<std::string> flags;
  bool runs_here;
};

// Widest first. The last is the portable form, which runs anywhere.
const std::vector<CpuTarget>& cpu_targets();

// The one that STICTION_SIMD names, or else the widest that runs here.
const CpuTarget& chosen_cpu_target();

// By its own name or by its x86-64 level, as in x86-64-v3. Null if there is none.
const CpuTarget* find_cpu_target(const std::string& name);

}  // namespace stiction::jit
