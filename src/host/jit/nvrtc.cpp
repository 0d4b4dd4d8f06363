#include "host/jit/nvrtc.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "host/jit/host_compiler.hpp"
#include "host/support/embedded.hpp"
#include "host/support/files.hpp"
#include "stiction/error.hpp"

namespace stiction::jit {
namespace fs = std::filesystem;
namespace {

void* open_library() {
  const std::string name = fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000);
  std::vector<fs::path> candidates{name};
  for (const std::string& toolkit :
       {environment("CUDA_HOME"), environment("CUDA_PATH"), std::string("/usr/local/cuda")}) {
    if (!toolkit.empty()) {
      candidates.insert(candidates.end(),
                        {fs::path(toolkit) / "lib64" / name, fs::path(toolkit) / "lib" / name});
    }
  }
  candidates.push_back(fs::path(STICTION_CUDA_LIBRARY_FOLDER) / name);
  if (const fs::path folder = environment("STICTION_NVRTC"); !folder.empty())
    candidates.push_back(folder / name);
  for (const fs::path& candidate : candidates) {
    if (void* handle = ::dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL)) return handle;
  }
  throw MachineError(
      fmt::format("{} was not found. Install the CUDA Toolkit {}, and set CUDA_HOME to its folder. "
                  "With pip, install stiction[cuda].",
                  name, CUDART_VERSION / 1000));
}

void* library() {
  static void* const handle = open_library();
  return handle;
}

template <class Function>
Function* find(const char* name) {
  void* address = ::dlsym(library(), name);
  if (address == nullptr) {
    throw MachineError(
        fmt::format("NVRTC has no {}. Install the CUDA Toolkit 12.8 or later.", name));
  }
  return reinterpret_cast<Function*>(address);
}

#define STICTION_NVRTC(function) find<decltype(function)>(#function)

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) {
    throw MachineError(
        fmt::format("NVRTC failed: {}.", STICTION_NVRTC(nvrtcGetErrorString)(result)));
  }
}

// NVRTC opens its builtins by name alone, and finds them only if they are on the search path or
// loaded.
void open_builtins() {
  Dl_info where{};
  if (::dladdr(reinterpret_cast<void*>(STICTION_NVRTC(nvrtcVersion)), &where) == 0) return;
  ::dlopen((fs::path(where.dli_fname).parent_path() / ("libnvrtc-builtins.so." + nvrtc_version()))
               .c_str(),
           RTLD_NOW | RTLD_LOCAL);
}

std::string target_option(int architecture) {
  int count = 0;
  check(STICTION_NVRTC(nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> supported(static_cast<std::size_t>(count));
  check(STICTION_NVRTC(nvrtcGetSupportedArchs)(supported.data()));
  const auto after = std::upper_bound(supported.begin(), supported.end(), architecture);
  if (after == supported.begin()) {
    throw MachineError(fmt::format(
        "the GPU is sm_{}, but NVRTC {} begins at sm_{}. Use an older toolkit, or `backend=cpu`.",
        architecture, nvrtc_version(), supported.front()));
  }
  return fmt::format("--gpu-architecture={}_{}", *(after - 1) == architecture ? "sm" : "compute",
                     *(after - 1));
}

std::vector<std::string> options_for(const std::string& source) {
  constexpr std::size_t very_large = 400'000;
  std::vector<std::string> options{"--std=c++20",        "--fmad=false",
                                   "--ftz=false",        "--prec-div=true",
                                   "--prec-sqrt=true",   "--device-as-default-execution-space",
                                   "--disable-warnings", "--ptxas-options=--verbose"};
  if (CUDART_VERSION < 13000) return options;
  // Where there is a driver, NVRTC would keep a second copy of what our own cache holds.
  options.emplace_back("--no-cache");
  // Optimising a very large model in full takes half a minute.
  if (source.size() > very_large) options.emplace_back("--Ofast-compile=mid");
  return options;
}

// A node without NVRTC can still run what is in the cache.
std::optional<std::string> installed_version() try {
  return nvrtc_version();
} catch (const MachineError&) {
  return std::nullopt;
}

template <class GetSize, class Get>
std::string fetch(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  if (size > 0) check(get(program, bytes.data()));
  return bytes;
}

}  // namespace

std::string nvrtc_version() {
  int major = 0;
  int minor = 0;
  check(STICTION_NVRTC(nvrtcVersion)(&major, &minor));
  return fmt::format("{}.{}", major, minor);
}

GpuBinary compile_with_nvrtc(const std::string& source, int architecture) {
  open_builtins();
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto files : {kernel_headers(), toolkit_headers()}) {
    for (const EmbeddedFile& header : files) {
      names.push_back(header.name.data());
      texts.push_back(header.text.data());
    }
  }
  nvrtcProgram program = nullptr;
  check(STICTION_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "model.cu",
                                           static_cast<int>(names.size()), texts.data(),
                                           names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
      &program, STICTION_NVRTC(nvrtcDestroyProgram));

  std::vector<std::string> options = options_for(source);
  options.push_back(target_option(architecture));
  std::vector<const char*> arguments;
  for (const std::string& option : options) arguments.push_back(option.c_str());
  const nvrtcResult result = STICTION_NVRTC(nvrtcCompileProgram)(
      program, static_cast<int>(arguments.size()), arguments.data());
  GpuBinary binary{"", fetch(program, STICTION_NVRTC(nvrtcGetProgramLogSize),
                             STICTION_NVRTC(nvrtcGetProgramLog))};
  if (result != NVRTC_SUCCESS) {
    throw MachineError(
        fmt::format("NVRTC {} could not compile the model for sm_{} ({}). `backend=cpu` avoids it. "
                    "It said:\n{:.3000}",
                    nvrtc_version(), architecture, STICTION_NVRTC(nvrtcGetErrorString)(result),
                    binary.log.c_str()));
  }
  binary.image = fetch(program, STICTION_NVRTC(nvrtcGetCUBINSize), STICTION_NVRTC(nvrtcGetCUBIN));
  if (binary.image.empty()) {
    binary.image = fetch(program, STICTION_NVRTC(nvrtcGetPTXSize), STICTION_NVRTC(nvrtcGetPTX));
  }
  return binary;
}

std::string compile_for_gpu(const std::string& source, int architecture, Cache& cache) {
  keep_source(source);
  const std::string recipe =
      fmt::format("cuda {} sm_{}\n{}\n{}\n{}", CUDART_VERSION, architecture,
                  fmt::join(options_for(source), " "), kernel_headers_hash(), source);
  return cache.get(recipe, installed_version(),
                   [&] { return compile_with_nvrtc(source, architecture).image; });
}

}  // namespace stiction::jit
