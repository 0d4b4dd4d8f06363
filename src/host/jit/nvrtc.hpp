// Compiling a kernel for a GPU. NVRTC is opened on demand, so that the program starts without it.
#pragma once

#include <string>

#include "host/jit/cache.hpp"

namespace stiction::jit {

// These throw MachineError if NVRTC cannot be found.
std::string nvrtc_version();

struct GpuBinary {
  std::string image;
  std::string log;  // registers and spills, as ptxas reports them
};

// `architecture` is 90 for sm_90. The image is machine code, or PTX for a GPU newer than NVRTC.
GpuBinary compile_with_nvrtc(const std::string& source, int architecture);

std::string compile_for_gpu(const std::string& source, int architecture, Cache& cache);

}  // namespace stiction::jit
