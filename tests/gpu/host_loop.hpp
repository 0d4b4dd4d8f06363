// The CUDA backend with a loop on the host in place of its calls to the device.
//
// The real __global__ entry, cuRAND's Philox and the Thrust reducer run. The device's memory is
// closed to the host between calls, so that a host read of a device pointer faults.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host/backend/gpu.hpp"

namespace stiction::test {

// One thread at a time may use each of its devices, as one worker drives a GPU.
class HostLoopGpu final : public backend::GpuBackend {
 public:
  // Told of each call to the device before it is made, and may throw as a failing GPU would.
  using BeforeCall = std::function<void()>;

  explicit HostLoopGpu(
      std::size_t free_bytes = std::size_t{1} << 30U, const BeforeCall& before = [] {},
      std::size_t devices = 1);

  [[nodiscard]] std::string device_name() const override { return "a loop on the host"; }
  [[nodiscard]] std::string target() const override { return "loop"; }
  [[nodiscard]] std::size_t workers() const override { return memories_.size(); }
  [[nodiscard]] std::unique_ptr<backend::Device> open(std::size_t worker) const override;

  [[nodiscard]] std::size_t bytes_in_use() const;

  class Memory;

 private:
  [[nodiscard]] std::size_t free_bytes() const override;
  std::shared_ptr<const backend::GpuKernel> load(const std::string& source,
                                                 jit::Cache& cache) const override;

  std::vector<std::shared_ptr<Memory>> memories_;
};

}  // namespace stiction::test
