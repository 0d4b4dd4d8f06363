// Kernels that stay loaded from one run to the next.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "host/backend/backend.hpp"

namespace stiction::runtime {

// Any thread may use it.
class KernelStore {
 public:
  // Compiles and loads the kernel, unless it is here.
  std::shared_ptr<const backend::Kernel> get(const backend::Backend& backend,
                                             const std::string& source, jit::Cache& cache);

  [[nodiscard]] std::size_t size() const;

 private:
  struct Loaded {
    std::string key;
    std::shared_ptr<const backend::Kernel> kernel;
  };

  std::shared_ptr<const backend::Kernel> find(const std::string& key);

  mutable std::mutex mutex_;
  std::list<Loaded> loaded_;  // the last used first
};

}  // namespace stiction::runtime
