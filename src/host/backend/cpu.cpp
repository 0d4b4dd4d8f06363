#include "host/backend/cpu.hpp"

#include <sched.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <new>
#include <thread>

#include "host/jit/host_compiler.hpp"

namespace stiction::backend {
namespace {

constexpr std::align_val_t cache_line{64};

class CpuKernel final : public Kernel {
 public:
  explicit CpuKernel(const std::string& binary)
      : library_(binary), entry_(reinterpret_cast<Entry*>(library_.symbol("stiction_advance"))) {}

  void launch(const kernel::Launch& launch) const override { entry_(&launch); }

 private:
  using Entry = void(const kernel::Launch*);

  jit::LoadedLibrary library_;
  Entry* entry_;
};

class CpuDevice final : public Device {
 public:
  void* allocate(std::size_t bytes) override { return ::operator new(bytes, cache_line); }
  void release(void* memory) noexcept override { ::operator delete(memory, cache_line); }
  void upload(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  Reducer& reducer() override { return *reducer_; }

 private:
  std::unique_ptr<Reducer> reducer_ = make_cpu_reducer();
};

class CpuBackend final : public Backend {
 public:
  CpuBackend(std::size_t threads, const jit::CpuTarget& target)
      : threads_(threads), device_name_(cpu_name(target)), compiler_(target) {}

  [[nodiscard]] std::string name() const override { return "cpu"; }
  [[nodiscard]] std::string device_name() const override { return device_name_; }
  [[nodiscard]] std::size_t workers() const override { return threads_; }

  // Samples should still be in the second-level cache when they are reduced.
  [[nodiscard]] BatchSize batch_size() const override {
    return {std::size_t{512} << 10U, std::size_t{8} << 20U, 8192};
  }

  std::shared_ptr<const Kernel> compile(const std::string& source,
                                        jit::Cache& cache) const override {
    return std::make_shared<CpuKernel>(
        compiler_.compile(source + "\n#include \"kernels/entry/cpu.hpp\"\n", cache));
  }

  [[nodiscard]] std::unique_ptr<Device> open(std::size_t /*worker*/) const override {
    return std::make_unique<CpuDevice>();
  }

 private:
  std::size_t threads_;
  std::string device_name_;
  jit::HostCompiler compiler_;
};

}  // namespace

// A batch system grants its cores through the affinity mask, which hardware_concurrency may ignore.
std::size_t available_cores() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
  }
  return std::max(1U, std::thread::hardware_concurrency());
}

std::string cpu_name(const jit::CpuTarget& target) {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2) + ", " + target.name;
    }
  }
  return "CPU, " + target.name;
}

std::unique_ptr<Backend> make_cpu_backend(std::size_t threads, const jit::CpuTarget& target) {
  return std::make_unique<CpuBackend>(threads, target);
}

}  // namespace stiction::backend
