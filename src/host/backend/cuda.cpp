// The CUDA backend's calls to the device, through the static runtime, which starts without a
// driver. Each thread works in a stream of its own, so that several can fill one GPU together.
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>
#include <mutex>

#include "host/backend/gpu.hpp"
#include "host/jit/nvrtc.hpp"
#include "stiction/error.hpp"

namespace stiction::backend {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

// 0 without a driver.
int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

std::string dotted(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string explain(cudaError_t status) {
  // Otherwise the next caller of cudaGetLastError, such as Thrust, would take this error for its
  // own.
  static_cast<void>(cudaGetLastError());
  return fmt::format("{} (driver for CUDA {}, runtime {})", cudaGetErrorString(status),
                     dotted(driver_version()), dotted(CUDART_VERSION));
}

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  throw MachineError(
      fmt::format("the GPU failed while {}: {}. `backend=cpu` avoids it.", doing, explain(status)));
}

// A library belongs to no context, and so serves every GPU of its architecture.
class Library {
 public:
  Library(std::string image, int architecture) : image_(std::move(image)) {
    const std::string doing = fmt::format("loading what NVRTC compiled for sm_{}", architecture);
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

cudaError_t enqueue(cudaKernel_t entry, kernel::Launch launch) {
  constexpr unsigned threads = kernel::threads_per_block;
  const unsigned blocks = std::max((launch.lanes + threads - 1) / threads, 1U);
  std::array<void*, 1> arguments{&launch};
  return cudaLaunchKernel(entry, dim3(blocks), dim3(threads), arguments.data(), 0,
                          cudaStreamPerThread);
}

// At a kernel's first launch the driver sets aside its stack for every thread that the GPU can
// hold, and keeps it. After a launch of no lanes, the memory that is free is free for batches.
void reserve_stacks(cudaKernel_t entry, const Gpu& gpu) {
  const cudaError_t status = enqueue(entry, {});
  if (status != cudaErrorMemoryAllocation) {
    check(status, "launching a kernel");
    return check(cudaStreamSynchronize(cudaStreamPerThread), "running a kernel");
  }
  static_cast<void>(cudaGetLastError());
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, entry), "loading a kernel");
  throw MachineError(fmt::format(
      "the model needs {} bytes of local memory for each of the GPU's {} threads, {} MiB in all, "
      "which is more than is free. Use a smaller model, a GPU with more free memory, or "
      "`backend=cpu`.",
      attributes.localSizeBytes, gpu.resident_threads,
      attributes.localSizeBytes * gpu.resident_threads / mebibyte));
}

class CudaKernel final : public Kernel {
 public:
  void load(const std::string& image, const Gpu& gpu) {
    const int architecture = gpu.hardware.architecture;
    check(cudaSetDevice(gpu.ordinal), "loading a kernel");
    cudaKernel_t entry =
        libraries_.try_emplace(architecture, image, architecture).first->second.entry();
    reserve_stacks(entry, gpu);
    entries_[gpu.ordinal] = entry;
  }

  // On the GPU that this thread has opened.
  void launch(const kernel::Launch& launch) const override {
    int ordinal = 0;
    check(cudaGetDevice(&ordinal), "launching a kernel");
    check(enqueue(entries_.at(ordinal), launch), "launching a kernel");
    check(cudaStreamSynchronize(cudaStreamPerThread), "running a kernel");
  }

 private:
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
    check(cudaMalloc(&memory, bytes), fmt::format("allocating {} MiB", bytes / mebibyte));
    return memory;
  }

  // It can only fail with an earlier fault, which has been reported or will be by the next call.
  void release(void* memory) noexcept override { static_cast<void>(cudaFree(memory)); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyHostToDevice, "receiving data");
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyDeviceToHost, "sending data");
  }

  Reducer& reducer() override { return *reducer_; }

 private:
  static void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                   std::string_view doing) {
    check(cudaMemcpyAsync(to, from, bytes, kind, cudaStreamPerThread), doing);
    check(cudaStreamSynchronize(cudaStreamPerThread), doing);
  }

  std::unique_ptr<Reducer> reducer_;
};

// This process's share.
std::size_t free_bytes(const Gpu& gpu) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaSetDevice(gpu.ordinal), "reporting its free memory");
  check(cudaMemGetInfo(&free, &total), "reporting its free memory");
  return free / gpu.sharers;
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(std::vector<Gpu> gpus, Diagnostics diagnostics)
      : diagnostics_(std::move(diagnostics)), gpus_(std::move(gpus)) {
    keep_gpus_that_pass([](const Gpu& gpu) {
      const CudaDevice trial(gpu.ordinal);
      // There may be more streams than cores, and by default each would spin while it waits.
      check(cudaSetDeviceFlags(cudaDeviceScheduleYield), "starting");
    });
  }

  [[nodiscard]] std::string name() const override { return "cuda"; }
  [[nodiscard]] std::size_t workers() const override { return gpus().size(); }

  [[nodiscard]] std::string device_name() const override {
    std::map<std::string, int> counts;
    for (const Gpu& gpu : gpus()) ++counts[gpu.name];
    std::string names;
    for (const auto& [name, count] : counts) {
      if (!names.empty()) names += ", ";
      names += count == 1 ? name : fmt::format("{} x {}", count, name);
    }
    return names;
  }

  [[nodiscard]] std::string target() const override {
    return fmt::format("sm_{}", gpus().front().hardware.architecture);
  }

  [[nodiscard]] std::string kernel_key() const override {
    std::string key = name();
    for (const Gpu& gpu : gpus()) key += fmt::format(" {}", gpu.ordinal);
    return key;
  }

  // For the fullest GPU and the slowest. Half of what is free is left for sorting, and for others.
  [[nodiscard]] BatchSize batch_size() const override {
    std::size_t bytes = std::numeric_limits<std::size_t>::max();
    Speed slowest;
    for (const Gpu& gpu : gpus()) {
      bytes = std::min(bytes, free_bytes(gpu) / 2);
      const Speed speed = gpu_speed(gpu.hardware);
      if (speed.throughput.double_operation > slowest.throughput.double_operation) slowest = speed;
    }
    return {bytes, bytes, std::size_t{1} << 22U, std::size_t{1} << 18U, slowest};
  }

  std::shared_ptr<const Kernel> compile(const std::string& source,
                                        jit::Cache& cache) const override {
    std::map<int, std::string> images;
    for (const Gpu& gpu : gpus()) {
      const int architecture = gpu.hardware.architecture;
      if (images.contains(architecture)) continue;
      images[architecture] = jit::compile_for_gpu(with_gpu_entry(source), architecture, cache);
    }
    auto kernel = std::make_shared<CudaKernel>();
    keep_gpus_that_pass(
        [&](const Gpu& gpu) { kernel->load(images.at(gpu.hardware.architecture), gpu); });
    return kernel;
  }

  void require_memory(std::size_t batch_bytes) const override {
    // One that is nearly full would shrink the batches of all.
    std::size_t most = 0;
    keep_gpus_that_pass([&](const Gpu& gpu) { most = std::max(most, free_bytes(gpu)); });
    const std::size_t wanted = std::max(batch_bytes, std::min(most / 16, 256 * mebibyte));
    keep_gpus_that_pass([&](const Gpu& gpu) {
      const std::size_t free = free_bytes(gpu);
      if (free >= wanted) return;
      throw MachineError(fmt::format(
          "the GPU has {:.1f} MiB free, and batches need {:.1f}. Free some of its memory, lower "
          "\"outputs\", or use `backend=cpu`.",
          static_cast<double>(free) / mebibyte, static_cast<double>(wanted) / mebibyte));
    });
  }

  [[nodiscard]] std::unique_ptr<Device> open(std::size_t worker) const override {
    return std::make_unique<CudaDevice>(gpus().at(worker).ordinal);
  }

 private:
  [[nodiscard]] std::vector<Gpu> gpus() const {
    const std::scoped_lock lock(mutex_);
    return gpus_;
  }

  // A GPU fails by making `test` throw MachineError. If all do, so does this.
  void keep_gpus_that_pass(const std::function<void(const Gpu&)>& test) const {
    const std::scoped_lock lock(mutex_);
    std::vector<Gpu> kept;
    std::vector<std::string> faults;
    for (const Gpu& gpu : gpus_) {
      try {
        test(gpu);
        kept.push_back(gpu);
      } catch (const MachineError& error) {
        faults.push_back(
            fmt::format("GPU {} ({}) cannot be used: {}", gpu.ordinal, gpu.name, error.what()));
      }
    }
    if (kept.empty()) throw MachineError(faults.front());
    gpus_ = std::move(kept);
    for (const std::string& fault : faults) {
      diagnostics_.warn("gpu-unusable", fault + " The run goes on with the other GPUs.");
    }
  }

  Diagnostics diagnostics_;
  mutable std::mutex mutex_;
  mutable std::vector<Gpu> gpus_;  // never empty
};

cudaError_t describe(Gpu& gpu) {
  cudaDeviceProp properties{};
  int kilohertz = 0;
  int double_slowdown = 0;
  for (const cudaError_t status :
       {cudaGetDeviceProperties(&properties, gpu.ordinal),
        cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, gpu.ordinal),
        cudaDeviceGetAttribute(&double_slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                               gpu.ordinal)}) {
    if (status != cudaSuccess) return status;
  }
  gpu.name = static_cast<const char*>(properties.name);
  gpu.uuid = fmt::format(
      "{:02x}", fmt::join(std::bit_cast<std::array<unsigned char, 16>>(properties.uuid), ""));
  gpu.memory_bytes = properties.totalGlobalMem;
  gpu.resident_threads = static_cast<std::size_t>(properties.multiProcessorCount) *
                         static_cast<std::size_t>(properties.maxThreadsPerMultiProcessor);
  gpu.hardware = {10 * properties.major + properties.minor, properties.multiProcessorCount,
                  1e3 * kilohertz, double_slowdown};
  return cudaSuccess;
}

GpuSurvey unusable_driver(const std::string& why, std::string_view remedy) {
  return {{}, why, {fmt::format("{}. {}, or use `backend=cpu`.", why, remedy)}};
}

}  // namespace

GpuSurvey find_gpus() {
  const int driver = driver_version();
  int count = 0;
  const cudaError_t status = driver == 0 ? cudaErrorStubLibrary : cudaGetDeviceCount(&count);
  if (status == cudaErrorStubLibrary) return {.why_none = "no NVIDIA driver is installed"};
  if (status == cudaErrorInsufficientDriver) {
    return unusable_driver(
        fmt::format("the NVIDIA driver is too old: it is for CUDA {}, and this stiction was built "
                    "with CUDA {}",
                    dotted(driver), dotted(CUDART_VERSION)),
        "Update the driver, build with an older toolkit");
  }
  if (status != cudaSuccess && status != cudaErrorNoDevice) {
    return unusable_driver("the NVIDIA driver does not start: " + explain(status),
                           "Check it with nvidia-smi");
  }
  GpuSurvey survey{.why_none = "the driver finds no GPU"};
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    Gpu gpu;
    gpu.ordinal = ordinal;
    if (const cudaError_t answer = describe(gpu); answer != cudaSuccess) {
      survey.why_none = fmt::format("GPU {} does not answer: {}", ordinal, explain(answer));
      survey.faults.push_back(survey.why_none + ". Check it with nvidia-smi.");
    } else {
      survey.gpus.push_back(std::move(gpu));
    }
  }
  return survey;
}

void require_gpu_compiler() { jit::nvrtc_version(); }

void precompile_for_gpu(const std::string& source, int architecture, jit::Cache& cache) {
  jit::compile_for_gpu(with_gpu_entry(source), architecture, cache);
}

std::unique_ptr<Backend> make_cuda_backend(const GpuSurvey& survey,
                                           const Diagnostics& diagnostics) {
  if (!survey.gpus.empty()) return std::make_unique<CudaBackend>(survey.gpus, diagnostics);
  throw MachineError("the CUDA backend needs a GPU, but " +
                     (survey.faults.empty()
                          ? survey.why_none + ". Use `backend=cpu` or `backend=auto`."
                          : survey.faults.front()));
}

}  // namespace stiction::backend
