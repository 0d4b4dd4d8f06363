#include "gpu/emulator/machine.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>

namespace stiction::emulator {
namespace {

constexpr std::size_t uuid_digits = 32;

std::string digits_of(std::string uuid) {
  if (uuid.starts_with("GPU-")) uuid.erase(0, 4);
  std::erase(uuid, '-');
  return uuid;
}

// An entry is an index, or as much of a UUID as tells one GPU from the others.
Gpu* named_by(const std::string& entry, const std::vector<std::unique_ptr<Gpu>>& gpus) {
  std::vector<Gpu*> named;
  for (const auto& gpu : gpus) {
    if (entry.starts_with("GPU-") ? gpu->settings.uuid.starts_with(digits_of(entry))
                                  : entry == std::to_string(gpu->index)) {
      named.push_back(gpu.get());
    }
  }
  return named.size() == 1 ? named[0] : nullptr;
}

void write_report() {
  const char* path = std::getenv("STICTION_EMULATOR_REPORT");
  if (path == nullptr) return;
  std::string text;
  for (const auto& [name, value] : counts()) text += name + " " + std::to_string(value) + "\n";
  // In one write, as several ranks may share the file.
  std::FILE* file = std::fopen(path, "a");
  if (file == nullptr) return std::perror(path);
  std::setvbuf(file, nullptr, _IONBF, 0);
  std::fwrite(text.data(), 1, text.size(), file);
  std::fclose(file);
}

// Never destroyed, as a static object may call the runtime from its destructor.
std::unique_ptr<Machine>& machine_holder() try {
  static auto* const holder = [] {
    auto* first = new std::unique_ptr<Machine>(new Machine(settings_from_environment()));
    std::atexit(write_report);
    return first;
  }();
  return *holder;
} catch (const std::invalid_argument& error) {
  std::fprintf(stderr, "emulator: in the STICTION_EMULATOR variables, %s\n", error.what());
  std::_Exit(EXIT_FAILURE);
}

cudaError_t noting_errors(const std::function<void()>& body) try {
  body();
  return cudaSuccess;
} catch (const Failure& failure) {
  return this_thread().last_error = failure.error;
}

}  // namespace

Gpu::Gpu(GpuSettings given, int place)
    : settings(std::move(given)), index(place), memory(settings.memory_bytes) {
  settings.uuid = settings.uuid.empty() ? std::to_string(place) + "e" : digits_of(settings.uuid);
  if (settings.uuid.size() > uuid_digits ||
      settings.uuid.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw std::invalid_argument("\"" + settings.uuid + "\" is no UUID");
  }
  settings.uuid.resize(uuid_digits, '0');
}

int Gpu::resident_threads() const {
  if (settings.architecture == 75) return 1024;
  const bool is_for_data_centres = settings.architecture == 80 || settings.architecture / 10 == 9 ||
                                   settings.architecture / 10 == 10;
  return is_for_data_centres ? 2048 : 1536;
}

Machine::Machine(Settings settings) : settings_(std::move(settings)) {
  for (const GpuSettings& gpu : settings_.gpus) {
    gpus_.push_back(std::make_unique<Gpu>(gpu, static_cast<int>(gpus_.size())));
    if (!settings_.visible_devices) visible_.push_back(gpus_.back().get());
  }
  std::istringstream entries(settings_.visible_devices.value_or(""));
  for (std::string entry; std::getline(entries, entry, ',');) {
    Gpu* named = named_by(entry, gpus_);
    if (named == nullptr || std::count(visible_.begin(), visible_.end(), named) > 0) break;
    visible_.push_back(named);
  }
}

// Within a major version, an older driver will do.
int Machine::device_count() const {
  if (driver_version() / 1000 < CUDART_VERSION / 1000) throw Failure{cudaErrorInsufficientDriver};
  if (visible_.empty()) throw Failure{cudaErrorNoDevice};
  return static_cast<int>(visible_.size());
}

Gpu& Machine::gpu(int ordinal) const {
  if (ordinal >= device_count() || ordinal < 0) throw Failure{cudaErrorInvalidDevice};
  return *visible_[static_cast<std::size_t>(ordinal)];
}

Gpu& Machine::current_gpu() const {
  Gpu& current = gpu(this_thread().ordinal);
  if (current.settings.is_busy) throw Failure{cudaErrorDevicesUnavailable};
  return current;
}

void Machine::count(const std::string& name, std::uint64_t more) {
  const std::scoped_lock lock(mutex_);
  if (more > 0) counts_[name] += more;
}

void Machine::count(const Gpu& gpu, const std::string& name, std::uint64_t more) {
  count(name, more);
  count("gpu" + std::to_string(gpu.index) + "." + name, more);
}

Counts Machine::counts() {
  Counts all;
  for (const auto& gpu : gpus_) {
    const std::scoped_lock lock(gpu->mutex);
    for (const std::string& prefix : {std::string(), "gpu" + std::to_string(gpu->index) + "."}) {
      all[prefix + "bytes_in_use"] += gpu->memory.allocated();
      all[prefix + "peak_bytes"] += gpu->memory.peak();
    }
  }
  std::erase_if(all, [](const auto& entry) { return entry.second == 0; });
  const std::scoped_lock lock(mutex_);
  all.insert(counts_.begin(), counts_.end());
  return all;
}

cudaError_t Machine::injected_error(std::string_view function, const Gpu* gpu) {
  if (!settings_.fault) return cudaSuccess;
  const FaultSettings& fault = *settings_.fault;
  const bool is_named = fault.call == function || (fault.call == "any" && gpu != nullptr);
  const bool is_on_gpu = fault.gpu < 0 || (gpu != nullptr && gpu->index == fault.gpu);
  if (!is_named || !is_on_gpu || ++matching_calls_ != fault.nth) return cudaSuccess;
  count("faults");
  return static_cast<cudaError_t>(fault.error);
}

Failure Machine::violation(cudaError_t error, const std::string& what) {
  std::fprintf(stderr, "emulator: %s\n", what.c_str());
  count("violations");
  return {error};
}

Machine& machine() { return *machine_holder(); }

ThreadState& this_thread() {
  thread_local ThreadState state;
  return state;
}

void reset(Settings settings) {
  machine_holder() = std::make_unique<Machine>(std::move(settings));
  this_thread() = {};
}

Counts counts() { return machine().counts(); }

bool is_sticky(cudaError_t error) {
  return error == cudaErrorIllegalAddress || error == cudaErrorLaunchTimeout ||
         error == cudaErrorAssert || error == cudaErrorECCUncorrectable ||
         (error >= cudaErrorHardwareStackError && error <= cudaErrorLaunchFailure);
}

cudaError_t call(const char* function, const std::function<void()>& body) {
  return noting_errors([&] {
    machine().count(function);
    const cudaError_t injected = machine().injected_error(function, nullptr);
    if (injected != cudaSuccess) throw Failure{injected};
    body();
  });
}

cudaError_t call_on_gpu(const char* function, const std::function<void(Gpu&)>& body) {
  return noting_errors([&] {
    Gpu& gpu = machine().current_gpu();
    const std::scoped_lock lock(gpu.mutex);
    machine().count(gpu, function);
    machine().count(gpu, "calls");
    if (gpu.sticky_error != cudaSuccess) throw Failure{gpu.sticky_error};
    const cudaError_t injected = machine().injected_error(function, &gpu);
    if (injected == cudaSuccess) return body(gpu);
    if (is_sticky(injected)) gpu.sticky_error = injected;
    if (!is_sticky(injected) || std::string_view(function) != "launch") throw Failure{injected};
  });
}

void require_stream(const Gpu& gpu, cudaStream_t stream) {
  if (stream == nullptr || stream == cudaStreamLegacy) {
    machine().count(gpu, "legacy_stream_calls");
  } else if (stream != cudaStreamPerThread && !gpu.streams.contains(stream)) {
    throw machine().violation(cudaErrorInvalidResourceHandle,
                              "a stream is not one of the current GPU");
  }
}

}  // namespace stiction::emulator
