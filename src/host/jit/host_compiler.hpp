// Compiling a kernel for the CPU with the machine's own C++ compiler, and loading it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/jit/cache.hpp"
#include "host/jit/cpu_target.hpp"

namespace stiction::jit {

class HostCompiler {
 public:
  // Uses the program that STICTION_CXX names, or else c++, or else zig.
  explicit HostCompiler(CpuTarget target);

  // The bytes of a shared library. Throws MachineError.
  std::string compile(const std::string& source, Cache& cache) const;

  // The same, only from the cache.
  [[nodiscard]] std::optional<std::string> find(const std::string& source,
                                                const Cache& cache) const;

  [[nodiscard]] bool is_installed() const { return version_.has_value(); }

 private:
  [[nodiscard]] std::string recipe(const std::string& source) const;
  [[nodiscard]] std::string run_compiler(const std::string& source) const;

  std::vector<std::string> program_;  // with the words that make it a compiler
  std::optional<std::string> version_;
  std::vector<std::string> flags_;
};

// A shared library loaded from memory. No file is mapped, so neither a cache on a noexec mount nor
// another run that replaces the entry can disturb it.
class LoadedLibrary {
 public:
  explicit LoadedLibrary(const std::string& bytes);
  LoadedLibrary(const LoadedLibrary&) = delete;
  LoadedLibrary& operator=(const LoadedLibrary&) = delete;
  ~LoadedLibrary();

  [[nodiscard]] void* symbol(const char* name) const;

 private:
  void* handle_ = nullptr;
};

// What the embedded kernel headers add to a cache key.
const std::string& kernel_headers_hash();

}  // namespace stiction::jit
