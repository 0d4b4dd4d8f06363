// Takes the place of cuda.cpp in a build without the CUDA Toolkit.
#include "host/backend/gpu.hpp"
#include "stiction/error.hpp"

namespace stiction::backend {

GpuSurvey find_gpus() { return {.why_none = "this stiction was built without the CUDA Toolkit"}; }

void require_gpu_compiler() {
  throw MachineError(find_gpus().why_none + ". Build it again with nvcc on PATH.");
}

void precompile_for_gpu(const std::string& /*source*/, int /*architecture*/,
                        jit::Cache& /*cache*/) {
  require_gpu_compiler();
}

std::unique_ptr<Backend> make_cuda_backend(const GpuSurvey& survey,
                                           const Diagnostics& /*diagnostics*/) {
  throw MachineError("the CUDA backend needs a GPU, but " + survey.why_none +
                     ". Build it again with nvcc on PATH, or use `backend=cpu`.");
}

}  // namespace stiction::backend
