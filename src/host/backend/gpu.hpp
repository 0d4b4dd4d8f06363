// The CUDA backend, apart from its calls to the device. The tests put a host loop in their place.
#pragma once

#include <vector>

#include "host/backend/backend.hpp"

namespace stiction::backend {

class GpuKernel : public Kernel {
 public:
  void launch(const kernel::Launch& launch) const final {
    constexpr unsigned threads = kernel::threads_per_block;
    launch_grid((launch.lanes + threads - 1) / threads, threads, launch);
  }

 private:
  virtual void launch_grid(unsigned blocks, unsigned threads,
                           const kernel::Launch& launch) const = 0;
};

class GpuBackend : public Backend {
 public:
  [[nodiscard]] std::string name() const final { return "cuda"; }
  [[nodiscard]] std::size_t workers() const final { return 1; }

  // Half of what is free: the rest is for the kernels' local memory, for sorting, and for other
  // users.
  [[nodiscard]] BatchSize batch_size() const final {
    const std::size_t bytes = free_bytes() / 2;
    return {bytes, bytes, std::size_t{1} << 22U};
  }

  std::shared_ptr<const Kernel> compile(const std::string& source, jit::Cache& cache) const final {
    return load(source + "\n#include \"kernels/entry/cuda.hpp\"\n", cache);
  }

 private:
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  virtual std::shared_ptr<const GpuKernel> load(const std::string& source,
                                                jit::Cache& cache) const = 0;
};

struct Gpu {
  std::string name;
  int architecture;  // 90 for sm_90
  std::size_t memory_bytes;
};

struct GpuSurvey {
  std::vector<Gpu> gpus;
  std::string why_none;
};

GpuSurvey find_gpus();

// On the first GPU. Throws MachineError if there is none, or if it cannot be used.
std::unique_ptr<Backend> make_cuda_backend();

}  // namespace stiction::backend
