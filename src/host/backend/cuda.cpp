// The CUDA backend's calls to the device, through the static runtime, which starts without a
// driver.
#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "host/backend/gpu.hpp"
#include "host/jit/nvrtc.hpp"
#include "stiction/error.hpp"

namespace stiction::backend {
namespace {

std::string driver_version() {
  int version = 0;
  if (cudaDriverGetVersion(&version) != cudaSuccess || version == 0) return "";
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  // Otherwise the next caller of cudaGetLastError, such as Thrust, would take this error for its
  // own.
  static_cast<void>(cudaGetLastError());
  throw MachineError(fmt::format(
      "the GPU failed while {}: {} (driver for CUDA {}, runtime {}.{}). --backend cpu avoids it.",
      doing, cudaGetErrorString(status), driver_version(), CUDART_VERSION / 1000,
      CUDART_VERSION % 1000 / 10));
}

// By ordinal.
using Gpus = std::map<int, Gpu>;

// A library belongs to no context, and so serves every GPU of its architecture.
class Library {
 public:
  Library(std::string image, int ordinal, int architecture) : image_(std::move(image)) {
    const std::string doing = fmt::format("loading what NVRTC compiled for sm_{}", architecture);
    check(cudaSetDevice(ordinal), doing);
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, image_.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          doing);
    library_.reset(library);
    check(cudaLibraryGetKernel(&entry_, library, "stiction_advance"), doing);
  }

  [[nodiscard]] cudaKernel_t entry() const { return entry_; }

 private:
  std::string image_;
  std::unique_ptr<std::remove_pointer_t<cudaLibrary_t>, decltype(&cudaLibraryUnload)> library_{
      nullptr, cudaLibraryUnload};
  cudaKernel_t entry_ = nullptr;
};

class CudaKernel final : public GpuKernel {
 public:
  CudaKernel(const std::string& source, const Gpus& gpus, jit::Cache& cache) {
    for (const auto& [ordinal, gpu] : gpus) {
      if (!libraries_.contains(gpu.architecture)) {
        libraries_.try_emplace(gpu.architecture,
                               jit::compile_for_gpu(source, gpu.architecture, cache), ordinal,
                               gpu.architecture);
      }
      entries_[ordinal] = libraries_.at(gpu.architecture).entry();
    }
  }

 private:
  // On the GPU that this thread has opened.
  void launch_grid(unsigned blocks, unsigned threads, const kernel::Launch& launch) const override {
    int ordinal = 0;
    check(cudaGetDevice(&ordinal), "launching a kernel");
    kernel::Launch argument = launch;
    std::array<void*, 1> arguments{&argument};
    check(cudaLaunchKernel(entries_.at(ordinal), dim3(blocks), dim3(threads), arguments.data(), 0,
                           nullptr),
          "launching a kernel");
    check(cudaDeviceSynchronize(), "running a kernel");
  }

  std::map<int, Library> libraries_;     // by architecture
  std::map<int, cudaKernel_t> entries_;  // by ordinal
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal) {
    check(cudaSetDevice(ordinal), "starting");
    reducer_ = make_thrust_reducer();
  }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), fmt::format("allocating {} MiB", bytes >> 20U));
    return memory;
  }

  // It can only fail with an earlier fault, which has been reported or will be by the next call.
  void release(void* memory) noexcept override { static_cast<void>(cudaFree(memory)); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice), "receiving data");
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "sending data");
  }

  Reducer& reducer() override { return *reducer_; }

 private:
  std::unique_ptr<Reducer> reducer_;
};

class CudaBackend final : public GpuBackend {
 public:
  // Finds out now whether the GPUs can be used, while --backend auto can still turn to the CPU.
  CudaBackend(const std::vector<Gpu>& all, Seat seat)
      : ordinals_(gpus_of(seat, all.size())), sharers_((seat.count + all.size() - 1) / all.size()) {
    for (const int ordinal : ordinals_) {
      gpus_.emplace(ordinal, all[static_cast<std::size_t>(ordinal)]);
      const CudaDevice trial(ordinal);
    }
  }

  [[nodiscard]] std::size_t workers() const override { return ordinals_.size(); }

  [[nodiscard]] std::string device_name() const override {
    std::map<std::string, int> counts;
    for (const auto& entry : gpus_) ++counts[entry.second.name];
    std::string names;
    for (const auto& [name, count] : counts) {
      if (!names.empty()) names += ", ";
      names += count == 1 ? name : fmt::format("{} x {}", count, name);
    }
    return names;
  }

  [[nodiscard]] std::string target() const override {
    return fmt::format("sm_{}", gpus_.begin()->second.architecture);
  }

  [[nodiscard]] std::unique_ptr<Device> open(std::size_t worker) const override {
    return std::make_unique<CudaDevice>(ordinals_.at(worker));
  }

 private:
  [[nodiscard]] std::size_t free_bytes() const override {
    std::size_t least = std::numeric_limits<std::size_t>::max();
    for (const int ordinal : ordinals_) {
      std::size_t free = 0;
      std::size_t total = 0;
      check(cudaSetDevice(ordinal), "reporting its free memory");
      check(cudaMemGetInfo(&free, &total), "reporting its free memory");
      least = std::min(least, free);
    }
    return least / sharers_;
  }

  std::shared_ptr<const GpuKernel> load(const std::string& source,
                                        jit::Cache& cache) const override {
    return std::make_shared<CudaKernel>(source, gpus_, cache);
  }

  std::vector<int> ordinals_;
  std::size_t sharers_;  // the most processes on one GPU
  Gpus gpus_;
};

}  // namespace

GpuSurvey find_gpus() {
  if (driver_version().empty()) return {{}, "no NVIDIA driver is installed"};
  GpuSurvey survey{{}, "the driver finds no GPU"};
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  for (int ordinal = 0; status == cudaSuccess && ordinal < count; ++ordinal) {
    cudaDeviceProp properties{};
    status = cudaGetDeviceProperties(&properties, ordinal);
    survey.gpus.push_back({static_cast<const char*>(properties.name),
                           10 * properties.major + properties.minor, properties.totalGlobalMem});
  }
  if (status == cudaSuccess) return survey;
  return {{},
          fmt::format("{} (driver for CUDA {}, runtime {})", cudaGetErrorString(status),
                      driver_version(), CUDART_VERSION / 1000)};
}

void require_gpu_compiler() { jit::nvrtc_version(); }

void precompile_for_gpu(const std::string& source, int architecture, jit::Cache& cache) {
  jit::compile_for_gpu(with_gpu_entry(source), architecture, cache);
}

std::unique_ptr<Backend> make_cuda_backend(Seat seat) {
  const GpuSurvey survey = find_gpus();
  if (survey.gpus.empty()) {
    throw MachineError(fmt::format(
        "the CUDA backend needs a GPU, but {}. Use --backend cpu or auto.", survey.why_none));
  }
  return std::make_unique<CudaBackend>(survey.gpus, seat);
}

}  // namespace stiction::backend
