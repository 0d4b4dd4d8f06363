// A stand-in for the CUDA runtime, which interprets PTX. docs/development/testing.md says what it
// can show.
//
// A program linked to it is set up by its environment. A test linked to it may use this instead.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stiction::emulator {

struct GpuSettings {
  std::string name = "Emulated GPU";
  int architecture = 90;
  std::uint64_t memory_bytes = std::uint64_t{16} << 30U;
  int multiprocessors = 132;
  int double_ratio = 2;   // how many times as fast single precision is
  std::string uuid = {};  // up to 32 hexadecimal digits; by default from the GPU's place
  bool is_busy = false;   // in exclusive mode, and held by another process
};

// Makes one call fail. The errors of a kernel's fault are sticky: from then on that GPU fails every
// call. As with a real one, the launch itself succeeds.
struct FaultSettings {
  std::string call = "any";  // that uses a GPU; or "launch", or a function such as "cudaMalloc"
  std::uint64_t nth = 1;
  int gpu = -1;     // only its calls count; -1 is all
  int error = 700;  // a cudaError_t: an illegal address
};

struct Settings {
  std::vector<GpuSettings> gpus{1};
  std::optional<std::string> visible_devices = {};  // as CUDA_VISIBLE_DEVICES
  std::optional<int> driver = {};  // such as 12080; 0 is none, and the default is the toolkit's
  std::optional<FaultSettings> fault = {};
  // Told of each launch on the launching thread, with no lock held. True makes the kernel fault.
  std::function<bool(int gpu, const std::string& kernel)> before_launch = {};
};

// From STICTION_EMULATOR_GPUS, _DRIVER and _FAULT, and CUDA_VISIBLE_DEVICES.
Settings settings_from_environment();

// Starts afresh. No other thread may be using a GPU. Thrust remembers the number of GPUs and their
// architectures for the life of a process, so a test that needs others runs stiction-emulated.
void reset(Settings settings);

// By name, and absent for 0:
//   each function's calls, such as "cudaMalloc", and "calls" for all that use a GPU;
//   "launches", "synchronisations", "copies", "bytes_to_device", "bytes_to_host";
//   "bytes_in_use", "peak_bytes", "faults" (injected) and "violations" (also printed);
//   "launches_from_ptx", for which the image has no machine code that fits the GPU;
//   "legacy_stream_calls", which on a real GPU make the other streams wait;
//   "threads", and the members of ptx::Profile.
// A GPU's share has "gpuN." before the name, N being its place before CUDA_VISIBLE_DEVICES. A
// kernel's has "kernel.NAME.".
using Counts = std::map<std::string, std::uint64_t>;

// At exit they are also appended to the file that STICTION_EMULATOR_REPORT names, one to a line.
Counts counts();

}  // namespace stiction::emulator
