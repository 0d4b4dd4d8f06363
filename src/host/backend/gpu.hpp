// The CUDA backend: finding GPUs, and starting them.
#pragma once

#include <vector>

#include "host/backend/backend.hpp"

namespace stiction::backend {

struct Gpu {
  int ordinal = 0;
  std::string name;
  std::string uuid;  // unlike the ordinal, the same in every process
  std::size_t memory_bytes = 0;
  std::size_t resident_threads = 0;
  GpuHardware hardware;
  std::size_t sharers = 1;  // the ranks that use it
};

struct GpuSurvey {
  std::vector<Gpu> gpus = {};
  std::string why_none = {};
  // Each says what is wrong with the driver or a GPU, and the remedy. To have none is no fault.
  std::vector<std::string> faults = {};
};

GpuSurvey find_gpus();

// It has one worker for each of the survey's GPUs that can be used, and warns of the others. Throws
// MachineError if none can.
std::unique_ptr<Backend> make_cuda_backend(const GpuSurvey& survey = find_gpus(),
                                           const Diagnostics& diagnostics = {});

// These throw MachineError if NVRTC is missing.
void require_gpu_compiler();
void precompile_for_gpu(const std::string& source, int architecture, jit::Cache& cache);

inline std::string with_gpu_entry(const std::string& source) {
  return source + "\n#include \"kernels/entry/cuda.hpp\"\n";
}

}  // namespace stiction::backend
