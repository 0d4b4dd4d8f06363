#include "host/runtime/kernel_store.hpp"

#include <algorithm>

#include "host/support/hash.hpp"

namespace stiction::runtime {
namespace {

constexpr std::size_t most_kernels = 256;

}  // namespace

std::shared_ptr<const backend::Kernel> KernelStore::find(const std::string& key) {
  const auto found = std::find_if(loaded_.begin(), loaded_.end(),
                                  [&](const Loaded& loaded) { return loaded.key == key; });
  if (found == loaded_.end()) return nullptr;
  loaded_.splice(loaded_.begin(), loaded_, found);
  return found->kernel;
}

std::shared_ptr<const backend::Kernel> KernelStore::get(const backend::Backend& backend,
                                                        const std::string& source,
                                                        jit::Cache& cache) {
  const std::string hash = content_hash(source);
  std::unique_lock lock(mutex_);
  if (auto kernel = find(hash + backend.kernel_key())) return kernel;
  lock.unlock();
  auto kernel = backend.compile(source, cache);
  // Compiling may have cost the backend a device, and so changed its key.
  const std::string key = hash + backend.kernel_key();
  lock.lock();
  if (!find(key)) loaded_.push_front({key, kernel});
  if (loaded_.size() > most_kernels) loaded_.pop_back();
  return kernel;
}

std::size_t KernelStore::size() const {
  const std::scoped_lock lock(mutex_);
  return loaded_.size();
}

}  // namespace stiction::runtime
