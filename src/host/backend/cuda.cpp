// The CUDA backend's calls to the device, through the static runtime, which starts without a
// driver.
#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <array>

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

class CudaKernel final : public GpuKernel {
 public:
  CudaKernel(std::string image, int architecture) : image_(std::move(image)) {
    const std::string doing =
        fmt::format("loading what NVRTC {} compiled for sm_{}", jit::nvrtc_version(), architecture);
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, image_.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          doing);
    library_.reset(library);
    check(cudaLibraryGetKernel(&entry_, library, "stiction_advance"), doing);
  }

 private:
  void launch_grid(unsigned blocks, unsigned threads, const kernel::Launch& launch) const override {
    kernel::Launch argument = launch;
    std::array<void*, 1> arguments{&argument};
    check(cudaLaunchKernel(entry_, dim3(blocks), dim3(threads), arguments.data(), 0, nullptr),
          "launching a kernel");
    check(cudaDeviceSynchronize(), "running a kernel");
  }

  std::string image_;
  std::unique_ptr<std::remove_pointer_t<cudaLibrary_t>, decltype(&cudaLibraryUnload)> library_{
      nullptr, cudaLibraryUnload};
  cudaKernel_t entry_ = nullptr;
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
  // Finds out now whether the GPU can be used, while --backend auto can still turn to the CPU.
  explicit CudaBackend(Gpu gpu) : gpu_(std::move(gpu)) {
    jit::nvrtc_version();
    const CudaDevice trial(0);
  }

  [[nodiscard]] std::string device_name() const override { return gpu_.name; }

  [[nodiscard]] std::unique_ptr<Device> open(std::size_t worker) const override {
    return std::make_unique<CudaDevice>(static_cast<int>(worker));
  }

 private:
  [[nodiscard]] std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "reporting its free memory");
    return free;
  }

  std::shared_ptr<const GpuKernel> load(const std::string& source,
                                        jit::Cache& cache) const override {
    return std::make_shared<CudaKernel>(jit::compile_for_gpu(source, gpu_.architecture, cache),
                                        gpu_.architecture);
  }

  Gpu gpu_;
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

std::unique_ptr<Backend> make_cuda_backend() {
  const GpuSurvey survey = find_gpus();
  if (survey.gpus.empty()) {
    throw MachineError(fmt::format(
        "the CUDA backend needs a GPU, but {}. Use --backend cpu or auto.", survey.why_none));
  }
  return std::make_unique<CudaBackend>(survey.gpus.front());
}

}  // namespace stiction::backend
