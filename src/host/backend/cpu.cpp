#include "host/backend/cpu.hpp"

#include <sched.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <mutex>
#include <new>
#include <thread>

#include "host/jit/host_compiler.hpp"

namespace stiction::backend {
namespace {

constexpr std::align_val_t cache_line{64};
constexpr std::string_view entry_point = "\n#include \"kernels/entry/cpu.hpp\"\n";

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
  // Cleared, since a checkpoint takes the columns that are not yet written too.
  void* allocate(std::size_t bytes) override {
    return std::memset(::operator new(bytes, cache_line), 0, bytes);
  }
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
      : threads_(threads), target_(target), device_name_(cpu_name(target)) {}

  [[nodiscard]] std::string name() const override { return "cpu"; }
  [[nodiscard]] std::string device_name() const override { return device_name_; }
  [[nodiscard]] std::string target() const override { return target_.name; }
  [[nodiscard]] std::size_t workers() const override { return threads_; }

  // Samples should still be in the second-level cache when they are reduced.
  [[nodiscard]] BatchSize batch_size() const override {
    return {std::size_t{512} << 10U, std::size_t{8} << 20U, 8192, 64,
            core_speed(target_.vector_bytes)};
  }

  std::shared_ptr<const Kernel> compile(const std::string& source,
                                        jit::Cache& cache) const override {
    const std::string whole = source + std::string(entry_point);
    const jit::HostCompiler& own = compiler();
    // With no compiler, what was compiled ahead for narrower vectors gives the same bits.
    for (const jit::CpuTarget& other : jit::cpu_targets()) {
      if (own.is_installed() || other.vector_bytes > target_.vector_bytes) continue;
      if (const auto binary = jit::HostCompiler(other).find(whole, cache)) {
        return std::make_shared<CpuKernel>(*binary);
      }
    }
    return std::make_shared<CpuKernel>(own.compile(whole, cache));
  }

  [[nodiscard]] std::unique_ptr<Device> open(std::size_t /*worker*/) const override {
    return std::make_unique<CpuDevice>();
  }

 private:
  // Finding it starts a process, which a run on loaded kernels or on a GPU can do without.
  const jit::HostCompiler& compiler() const {
    const std::scoped_lock lock(mutex_);
    if (!compiler_) compiler_ = std::make_unique<jit::HostCompiler>(target_);
    return *compiler_;
  }

  std::size_t threads_;
  jit::CpuTarget target_;
  std::string device_name_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<jit::HostCompiler> compiler_;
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

std::string core_mask() {
  cpu_set_t allowed{};
  ::sched_getaffinity(0, sizeof allowed, &allowed);
  return {reinterpret_cast<const char*>(&allowed), sizeof allowed};
}

void precompile_for_cpu(const std::string& source, const jit::CpuTarget& target,
                        jit::Cache& cache) {
  jit::HostCompiler(target).compile(source + std::string(entry_point), cache);
}

std::string cpu_name(const jit::CpuTarget& target) {
  static const std::string processor = []() -> std::string {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
      const std::size_t colon = line.find(": ");
      if (line.starts_with("model name") && colon != std::string::npos)
        return line.substr(colon + 2);
    }
    return "CPU";
  }();
  return processor + ", " + target.name;
}

std::unique_ptr<Backend> make_cpu_backend(std::size_t threads, const jit::CpuTarget& target) {
  return std::make_unique<CpuBackend>(threads, target);
}

}  // namespace stiction::backend
