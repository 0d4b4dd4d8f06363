// The runtime's functions for loading and launching, and those that nvcc's stubs call.
#include <fatbinary_section.h>

#include <algorithm>

#include "gpu/emulator/image.hpp"
#include "gpu/emulator/machine.hpp"

using namespace stiction::emulator;

namespace {

// A context has room for this much stack from the start.
constexpr std::size_t default_stack_bytes = 1024;
constexpr std::size_t most_stack_bytes = 512 << 10;
constexpr std::size_t most_shared_bytes = 48 << 10;

// A fat binary is parsed when it is first needed.
struct Library {
  const void* code = nullptr;
  std::mutex loading;
  std::unique_ptr<Image> image;
  std::map<std::string, char> handles;  // a kernel's is the address of its byte here
};

struct Entry {
  Library* library;
  std::string name;
};

struct Registry {
  std::mutex mutex;
  std::map<const void*, std::unique_ptr<Library>> libraries;
  std::map<const void*, Entry> entries;  // by handle, or by the address of nvcc's stub
};

// Never destroyed, as nvcc's code unregisters at exit.
Registry& registry() {
  static auto* const all = new Registry;
  return *all;
}

Library* add_library(std::unique_ptr<Library> library) {
  const std::scoped_lock lock(registry().mutex);
  Library* handle = library.get();
  registry().libraries[handle] = std::move(library);
  return handle;
}

bool remove_library(const void* handle) {
  const std::scoped_lock lock(registry().mutex);
  std::erase_if(registry().entries,
                [&](const auto& entry) { return entry.second.library == handle; });
  return registry().libraries.erase(handle) > 0;
}

Entry entry_of(const void* function) {
  const std::scoped_lock lock(registry().mutex);
  if (registry().entries.contains(function)) return registry().entries.at(function);
  throw machine().violation(cudaErrorInvalidDeviceFunction, "a kernel is unknown, or was unloaded");
}

Image& image_of(Library& library) try {
  const std::scoped_lock lock(library.loading);
  if (!library.image) library.image = std::make_unique<Image>(library.code);
  return *library.image;
} catch (const ptx::Unsupported& error) {
  throw machine().violation(cudaErrorInvalidPtx, error.what());
}

const ptx::Kernel& kernel_of(const Entry& entry) try {
  const ptx::Kernel* kernel = image_of(*entry.library).kernel(entry.name);
  if (kernel == nullptr) throw Failure{cudaErrorSymbolNotFound};
  return *kernel;
} catch (const ptx::Unsupported& error) {
  throw machine().violation(cudaErrorInvalidPtx, "in " + entry.name + ", " + error.what());
}

Image::Fit fit_of(const Entry& entry, const Gpu& gpu) {
  const std::optional<Image::Fit> fit = image_of(*entry.library).fit(gpu.settings.architecture);
  if (!fit) throw Failure{cudaErrorNoKernelImageForDevice};
  return *fit;
}

cudaError_t error_of(const ptx::Fault& fault) {
  switch (fault.kind) {
    case ptx::Fault::Kind::IllegalAddress: return cudaErrorIllegalAddress;
    case ptx::Fault::Kind::MisalignedAddress: return cudaErrorMisalignedAddress;
    case ptx::Fault::Kind::Deadlock: return cudaErrorLaunchTimeout;
    case ptx::Fault::Kind::Trap: break;
  }
  return cudaErrorLaunchFailure;
}

struct Configuration {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes;
  cudaStream_t stream;
};

void require_room(Gpu& gpu, const ptx::Kernel& kernel, const Configuration& launch) {
  const ptx::u64 threads = ptx::u64{launch.threads.x} * launch.threads.y * launch.threads.z;
  if (std::min({launch.blocks.x, launch.blocks.y, launch.blocks.z}) == 0 ||
      launch.blocks.x > INT32_MAX || std::max(launch.blocks.y, launch.blocks.z) > UINT16_MAX ||
      threads == 0 || threads > kernel.max_threads ||
      kernel.shared_bytes + launch.shared_bytes > most_shared_bytes) {
    throw machine().violation(cudaErrorInvalidConfiguration, "a GPU would refuse this grid");
  }
  if (kernel.local_bytes > most_stack_bytes) throw Failure{cudaErrorInvalidValue};
  // The driver makes room for every thread that the GPU can hold, however few are launched.
  const auto resident =
      static_cast<std::size_t>(gpu.settings.multiprocessors) * gpu.resident_threads();
  if (kernel.local_bytes > default_stack_bytes &&
      !gpu.memory.reserve_stacks((kernel.local_bytes - default_stack_bytes) * resident)) {
    throw Failure{cudaErrorMemoryAllocation};
  }
}

void run(Gpu& gpu, const Entry& entry, const Configuration& launch, void** arguments) {
  const auto count = [&](const std::string& name, ptx::u64 more) {
    machine().count(gpu, name, more);
    machine().count("kernel." + entry.name + "." + name, more);
  };
  const ptx::Kernel& kernel = kernel_of(entry);
  const Image::Fit fit = fit_of(entry, gpu);
  require_stream(gpu, launch.stream);
  require_room(gpu, kernel, launch);
  const auto [blocks, threads] = std::pair(launch.blocks, launch.threads);
  count("launches", 1);
  count("launches_from_ptx", fit.needs_jit ? 1 : 0);
  count("threads", ptx::u64{blocks.x} * blocks.y * blocks.z * threads.x * threads.y * threads.z);
  try {
    const ptx::Profile profile =
        ptx::run_grid(kernel, {{blocks.x, blocks.y, blocks.z},
                               {threads.x, threads.y, threads.z},
                               launch.shared_bytes,
                               arguments,
                               [&](ptx::u64 address) { return gpu.memory.find(address); }});
    count("instructions", profile.instructions);
    count("inexact_instructions", profile.inexact_instructions);
    count("requests", profile.requests);
    count("sectors", profile.sectors);
    count("bytes", profile.bytes);
  } catch (const ptx::Fault& fault) {
    gpu.sticky_error =
        machine().violation(error_of(fault), "in " + entry.name + ", " + fault.what()).error;
  }
}

// Whether the test's own function wants this launch to fault.
bool is_to_fault(const void* function) try {
  const auto& before_launch = machine().settings().before_launch;
  return before_launch && before_launch(machine().current_gpu().index, entry_of(function).name);
} catch (const Failure&) {
  return false;
}

// What <<<...>>> hands to nvcc's stub.
thread_local Configuration pushed;

}  // namespace

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             std::size_t sharedMem, cudaStream_t stream) {
  const bool faults = is_to_fault(func);
  return call_on_gpu("launch", [&](Gpu& gpu) {
    if (!faults) return run(gpu, entry_of(func), {gridDim, blockDim, sharedMem, stream}, args);
    machine().count("faults");
    gpu.sticky_error = cudaErrorIllegalAddress;
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  return cudaLaunchKernel(func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes,
                          config->stream);
}

// The stack is what the PTX declares. ptxas may add spills to it, or keep some of it in registers.
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return call_on_gpu(__func__, [&](Gpu& gpu) {
    const Entry entry = entry_of(func);
    const ptx::Kernel& kernel = kernel_of(entry);
    *attr = {};
    attr->binaryVersion = fit_of(entry, gpu).architecture;
    attr->ptxVersion = image_of(*entry.library).ptx_target();
    attr->localSizeBytes = kernel.local_bytes;
    attr->sharedSizeBytes = kernel.shared_bytes;
    attr->maxThreadsPerBlock = static_cast<int>(kernel.max_threads);
  });
}

// Only ptxas knows the registers, so this counts threads alone.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks,
                                                                   const void* /*func*/,
                                                                   int blockSize,
                                                                   std::size_t /*dynamicSMemSize*/,
                                                                   unsigned /*flags*/) {
  return call_on_gpu(__func__, [&](Gpu& gpu) { *numBlocks = gpu.resident_threads() / blockSize; });
}

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code,
                                cudaJitOption* /*jitOptions*/, void** /*jitOptionsValues*/,
                                unsigned /*numJitOptions*/, cudaLibraryOption* /*libraryOptions*/,
                                void** /*libraryOptionValues*/, unsigned /*numLibraryOptions*/) {
  return call_on_gpu(__func__, [&](Gpu& /*gpu*/) {
    auto loaded = std::make_unique<Library>();
    loaded->code = code;
    image_of(*loaded);
    *library = reinterpret_cast<cudaLibrary_t>(add_library(std::move(loaded)));
  });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* pKernel, cudaLibrary_t library, const char* name) {
  return call_on_gpu(__func__, [&](Gpu& /*gpu*/) {
    const Entry entry{reinterpret_cast<Library*>(library), name};
    kernel_of(entry);
    const std::scoped_lock lock(registry().mutex);
    *pKernel = reinterpret_cast<cudaKernel_t>(&entry.library->handles[name]);
    registry().entries[*pKernel] = entry;
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return call(__func__, [&] {
    if (!remove_library(library)) {
      throw machine().violation(cudaErrorInvalidValue, "a library is unknown, or was unloaded");
    }
  });
}

// As the toolkit's crt/host_runtime.h and crt/device_functions.h declare them.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  auto library = std::make_unique<Library>();
  library->code = static_cast<const __fatBinC_Wrapper_t*>(wrapper)->data;
  return reinterpret_cast<void**>(add_library(std::move(library)));
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
char __cudaInitModule(void** /*handle*/) { return 1; }  // named only by an unoptimised build
void __cudaUnregisterFatBinary(void** handle) { remove_library(static_cast<void*>(handle)); }

// No function here lets the host reach a module's variables.
void __cudaRegisterVar(void** /*handle*/, char* /*host*/, char* /*device*/, const char* /*name*/,
                       int /*is_extern*/, std::size_t /*size*/, int /*is_constant*/,
                       int /*is_global*/) {}

void __cudaRegisterFunction(void** handle, const char* stub, char* /*device*/, const char* name,
                            int /*thread_limit*/, uint3* /*thread*/, uint3* /*block*/,
                            dim3* /*threads*/, dim3* /*blocks*/, int* /*warp_size*/) {
  const std::scoped_lock lock(registry().mutex);
  registry().entries[stub] = {reinterpret_cast<Library*>(handle), name};
}

unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, std::size_t shared_bytes,
                                     cudaStream_t stream) {
  pushed = {blocks, threads, shared_bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* blocks, dim3* threads, std::size_t* shared_bytes,
                                       void* stream) {
  *blocks = pushed.blocks;
  *threads = pushed.threads;
  *shared_bytes = pushed.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = pushed.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
  *kernel = stub;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                               std::size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, blocks, threads, arguments, shared_bytes, stream);
}
}
