// The disk cache of compiled kernels.
//
// An entry is one plain file, named by the hash of all that went into it and ending in a checksum.
// It is written under a random name and renamed, so that concurrent runs need no lock. Whatever
// goes wrong with the cache costs a compilation, never a run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "host/support/diagnostics.hpp"

namespace stiction::jit {

class Cache {
 public:
  // With an empty `folder` nothing is kept.
  Cache(std::filesystem::path folder, std::uintmax_t size_limit, Diagnostics diagnostics);

  // From STICTION_CACHE and STICTION_CACHE_MB, or else under XDG_CACHE_HOME or HOME.
  explicit Cache(Diagnostics diagnostics);

  // `recipe` is everything that decides the binary, but for the compiler's version. Without a
  // `compiler`, as on a node that has none, any compiler's entry will do.
  std::string get(const std::string& recipe, const std::optional<std::string>& compiler,
                  const std::function<std::string()>& compile);
  [[nodiscard]] std::optional<std::string> find(const std::string& recipe,
                                                const std::optional<std::string>& compiler) const;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  [[nodiscard]] std::optional<std::string> read(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> read_any(const std::string& prefix) const;
  void write(const std::string& name, const std::string& binary);
  void evict_oldest() const;

  std::filesystem::path folder_;
  std::uintmax_t size_limit_;
  Diagnostics diagnostics_;
  std::once_flag warned_;
};

// Writes a kernel's source into the folder that STICTION_KEEP_SOURCE names, if it names one.
void keep_source(const std::string& source);

}  // namespace stiction::jit
