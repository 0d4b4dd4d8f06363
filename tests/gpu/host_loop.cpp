#include "gpu/host_loop.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

#include "host/jit/host_compiler.hpp"
#include "stiction/error.hpp"

namespace stiction::backend {
std::unique_ptr<Reducer> make_thrust_reducer_on_host();
}  // namespace stiction::backend

namespace stiction::test {

// Each allocation begins as junk, and ends where a page that is never open begins.
class HostLoopGpu::Memory {
 public:
  // Opens the memory for the length of one call to the device.
  class Call {
   public:
    explicit Call(const Memory& memory) : memory_(memory) {
      memory.before_();
      memory.protect(PROT_READ | PROT_WRITE);
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { memory_.protect(PROT_NONE); }

   private:
    const Memory& memory_;
  };

  Memory(std::size_t capacity, BeforeCall before)
      : capacity_(capacity), before_(std::move(before)) {}

  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] std::size_t free() const { return capacity_ - used_; }

  void* allocate(std::size_t bytes) {
    const Call call(*this);
    if (bytes > free()) throw MachineError("the GPU is out of memory");
    const std::size_t length = (bytes + page_ - 1) / page_ * page_;
    void* pages = ::mmap(nullptr, length + page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (::mprotect(pages, length, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    std::memset(pages, 0xFF, length);
    const std::span all(static_cast<char*>(pages), length);
    blocks_.push_back({all, all.last(bytes)});
    used_ += bytes;
    return blocks_.back().given.data();
  }

  void release(const void* address) {
    std::erase_if(blocks_, [&](const Block& block) {
      if (block.given.data() != address) return false;
      ::munmap(block.pages.data(), block.pages.size() + page_);
      used_ -= block.given.size();
      return true;
    });
  }

  // A GPU could not read the host's memory.
  void require(const void* address, std::size_t bytes = 1) const {
    const auto* first = static_cast<const char*>(address);
    if (std::none_of(blocks_.begin(), blocks_.end(), [&](const Block& block) {
          return first >= block.given.data() &&
                 first + bytes <= block.given.data() + block.given.size();
        })) {
      throw std::logic_error("the device was given memory that is not its own");
    }
  }

 private:
  struct Block {
    std::span<char> pages;
    std::span<char> given;
  };

  void protect(int access) const {
    for (const Block& block : blocks_) ::mprotect(block.pages.data(), block.pages.size(), access);
  }

  std::size_t page_ = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  std::size_t capacity_;
  std::size_t used_ = 0;
  BeforeCall before_;
  std::vector<Block> blocks_;
};

namespace {

using Memory = HostLoopGpu::Memory;

// As cudaSetDevice leaves it.
thread_local const Memory* current = nullptr;

// What CUDA gives a kernel, with the lanes layer in its scalar form.
constexpr std::string_view prologue = R"(
#undef STICTION_VECTOR_BYTES
#define STICTION_USE_CURAND
#define __global__
#define __grid_constant__
#define __launch_bounds__(threads)
struct uint2 { unsigned x, y; };
struct uint4 { unsigned x, y, z, w; };
static thread_local struct { unsigned x; } blockIdx, blockDim, threadIdx;
)";

// Backwards, since a GPU promises no order.
constexpr std::string_view epilogue = R"(
extern "C" __attribute__((visibility("default"))) void launch_grid(
    unsigned blocks, unsigned threads, const stiction::kernel::Launch* launch) {
  blockDim.x = threads;
  for (blockIdx.x = blocks; blockIdx.x-- > 0;) {
    for (threadIdx.x = threads; threadIdx.x-- > 0;) stiction_advance(*launch);
  }
}
)";

class LoopKernel final : public backend::GpuKernel {
 public:
  explicit LoopKernel(const std::string& binary) : library_(binary) {}

 private:
  using Entry = void(unsigned, unsigned, const kernel::Launch*);

  void launch_grid(unsigned blocks, unsigned threads, const kernel::Launch& launch) const override {
    const Memory::Call call(*current);
    if (blocks == 0 || threads > kernel::threads_per_block) {
      throw std::logic_error("a GPU would refuse this grid");
    }
    current->require(launch.keys);
    current->require(launch.points);
    current->require(launch.carried);
    current->require(launch.samples);
    current->require(launch.tables[0]);
    reinterpret_cast<Entry*>(library_.symbol("launch_grid"))(blocks, threads, &launch);
  }

  jit::LoadedLibrary library_;
};

class LoopDevice final : public backend::Device, private backend::Reducer {
 public:
  explicit LoopDevice(std::shared_ptr<Memory> memory) : memory_(std::move(memory)) {
    current = memory_.get();
  }

  void* allocate(std::size_t bytes) override { return memory_->allocate(bytes); }
  void release(void* memory) noexcept override { memory_->release(memory); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    const Memory::Call call(*memory_);
    memory_->require(to, bytes);
    std::memcpy(to, from, bytes);
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    const Memory::Call call(*memory_);
    memory_->require(from, bytes);
    std::memcpy(to, from, bytes);
  }

  backend::Reducer& reducer() override { return *this; }

 private:
  std::vector<kernel::Moments> reduce(const kernel::Samples& samples,
                                      const std::vector<kernel::Statistic>& statistics,
                                      const std::vector<kernel::u32>& roots) override {
    const Memory::Call call(*memory_);
    memory_->require(samples.values);
    return thrust_->reduce(samples, statistics, roots);
  }

  backend::Distribution tally(const kernel::Samples& samples, kernel::u32 point,
                              const backend::Tally& tally) override {
    const Memory::Call call(*memory_);
    memory_->require(samples.values);
    return thrust_->tally(samples, point, tally);
  }

  std::shared_ptr<Memory> memory_;
  std::unique_ptr<backend::Reducer> thrust_ = backend::make_thrust_reducer_on_host();
};

}  // namespace

HostLoopGpu::HostLoopGpu(std::size_t free_bytes, const BeforeCall& before, std::size_t devices) {
  while (memories_.size() < devices) {
    memories_.push_back(std::make_shared<Memory>(free_bytes, before));
  }
}

std::unique_ptr<backend::Device> HostLoopGpu::open(std::size_t worker) const {
  return std::make_unique<LoopDevice>(memories_.at(worker));
}

std::size_t HostLoopGpu::bytes_in_use() const {
  std::size_t bytes = 0;
  for (const auto& memory : memories_) bytes += memory->used();
  return bytes;
}

std::size_t HostLoopGpu::free_bytes() const { return memories_.front()->free(); }

std::shared_ptr<const backend::GpuKernel> HostLoopGpu::load(const std::string& source,
                                                            jit::Cache& cache) const {
  jit::CpuTarget target = jit::chosen_cpu_target();
  target.flags.insert(target.flags.end(), {"-DQUALIFIERS=static inline",
                                           "-I" STICTION_CURAND_INCLUDE, "-I" STICTION_NV_INCLUDE});
  const std::string whole = std::string(prologue).append(source).append(epilogue);
  return std::make_shared<LoopKernel>(jit::HostCompiler(target).compile(whole, cache));
}

}  // namespace stiction::test
