// The few calls through which everything above reaches a CPU or a GPU.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "host/backend/reducer.hpp"
#include "host/backend/speed.hpp"
#include "host/jit/cache.hpp"
#include "kernels/launch.hpp"

namespace stiction::backend {

// A compiled kernel, ready on every device of its backend. Several threads may launch it at once.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  // Returns when the launch has finished.
  virtual void launch(const kernel::Launch& launch) const = 0;
};

// One worker's share of the machine: a core, or a stream of a GPU. It belongs to the thread that
// opened it. The host may not touch its memory but through upload and download.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual Reducer& reducer() = 0;
};

// How large a batch should be, if it has a device to itself.
struct BatchSize {
  std::size_t bytes;
  std::size_t bytes_for_long_paths;  // where a larger batch spreads the cost of its time tables
  std::size_t lanes;
  std::size_t filling_lanes;  // fewer leave part of the device idle
  Speed speed;
};

// Everything here throws MachineError.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::string device_name() const = 0;
  // What it compiles for, such as "avx2" or "sm_90".
  [[nodiscard]] virtual std::string target() const = 0;
  // Backends with the same key can launch each other's kernels.
  [[nodiscard]] virtual std::string kernel_key() const { return target(); }
  [[nodiscard]] virtual std::size_t workers() const = 0;
  [[nodiscard]] virtual BatchSize batch_size() const = 0;

  // Safe to call from several threads at once.
  virtual std::shared_ptr<const Kernel> compile(const std::string& source,
                                                jit::Cache& cache) const = 0;

  // Once the kernels are compiled: gives up the devices that cannot hold a batch of this size, and
  // throws if that is all of them.
  virtual void require_memory(std::size_t /*batch_bytes*/) const {}

  // A GPU may be opened by several threads at once.
  [[nodiscard]] virtual std::unique_ptr<Device> open(std::size_t worker) const = 0;
};

}  // namespace stiction::backend
