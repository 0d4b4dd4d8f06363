#include "host/jit/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <tuple>
#include <vector>

#include "host/support/files.hpp"
#include "host/support/hash.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::jit {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_entry = std::size_t{1} << 28U;
constexpr std::string_view extension = ".kernel";

fs::path default_folder() {
  if (std::string own = environment("STICTION_CACHE"); !own.empty()) return own;
  if (const fs::path shared = environment("XDG_CACHE_HOME"); shared.is_absolute()) {
    return shared / "stiction";
  }
  fs::path home = environment("HOME");
  return home.empty() ? home : home / ".cache" / "stiction";
}

std::uintmax_t default_size_limit() {
  const std::string text = environment("STICTION_CACHE_MB");
  std::uint32_t megabytes = 512;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), megabytes);
  if (!text.empty() && (error != std::errc{} || end != text.data() + text.size())) {
    throw InputError(fmt::format(
        "STICTION_CACHE_MB is {}. Give a whole number of megabytes, such as 512.", quote(text)));
  }
  return std::uintmax_t{megabytes} << 20U;
}

std::string entry_name(const std::string& recipe, const std::string& compiler) {
  return fmt::format("{}-{:.8}{}", content_hash(recipe), content_hash(compiler), extension);
}

// An entry is code that we will run, so it must be ours, and closed to others.
bool is_trusted(const Descriptor& file) {
  struct stat status {};
  return ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) &&
         (status.st_uid == ::geteuid() || status.st_uid == 0) &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace

Cache::Cache(fs::path folder, std::uintmax_t size_limit, Diagnostics diagnostics)
    : folder_(std::move(folder)), size_limit_(size_limit), diagnostics_(std::move(diagnostics)) {}

Cache::Cache(Diagnostics diagnostics)
    : Cache(default_folder(), default_size_limit(), std::move(diagnostics)) {}

std::optional<std::string> Cache::find(const std::string& recipe,
                                       const std::optional<std::string>& compiler) const {
  return compiler ? read(entry_name(recipe, *compiler)) : read_any(content_hash(recipe) + "-");
}

std::string Cache::get(const std::string& recipe, const std::optional<std::string>& compiler,
                       const std::function<std::string()>& compile) {
  if (auto binary = find(recipe, compiler)) return *std::move(binary);
  std::string binary = compile();
  write(entry_name(recipe, compiler.value_or("")), binary);
  return binary;
}

// A bad entry is not deleted, as the fault may be the file system's and pass. The next write
// replaces it.
std::optional<std::string> Cache::read(const std::string& name) const try {
  if (folder_.empty()) return std::nullopt;
  const Descriptor file(::open((folder_ / name).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file.is_open() || !is_trusted(file)) return std::nullopt;
  std::string binary = file.read_all(largest_entry);
  if (binary.size() < hash_length) return std::nullopt;
  const std::string checksum = binary.substr(binary.size() - hash_length);
  binary.resize(binary.size() - hash_length);
  if (checksum != content_hash(name + binary)) return std::nullopt;
  ::futimens(file.get(), nullptr);
  return binary;
} catch (const std::system_error&) {
  return std::nullopt;
}

std::optional<std::string> Cache::read_any(const std::string& prefix) const {
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (auto binary = name.starts_with(prefix) ? read(name) : std::nullopt) return binary;
  }
  return std::nullopt;
}

void Cache::write(const std::string& name, const std::string& binary) {
  std::string trouble = "there is no home folder";
  if (!folder_.empty()) {
    try {
      if (fs::create_directories(folder_)) fs::permissions(folder_, fs::perms::owner_all);
      AtomicFile file(folder_ / name, AtomicFile::Kind::Private);
      file.write(binary);
      file.write(content_hash(name + binary));
      file.commit();
      return evict_oldest();
    } catch (const std::system_error& error) {
      trouble = fmt::format("{}: {}", folder_.string(), error.code().message());
    }
  }
  std::call_once(warned_, [&] {
    diagnostics_.warn(
        "cache-unwritable",
        fmt::format("compiled kernels cannot be kept ({}), so each run compiles anew. Set "
                    "STICTION_CACHE to a folder that you may write to.",
                    trouble));
  });
}

// Other runs may be removing the same files, so every error here is ignored.
void Cache::evict_oldest() const {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code gone;
    const std::uintmax_t size = entry->file_size(gone);
    const std::string name = entry->path().filename().string();
    if (!gone && name.ends_with(extension) && name.find('-') == hash_length) {
      entries.emplace_back(entry->last_write_time(gone), size, entry->path());
    }
  }
  std::sort(entries.rbegin(), entries.rend());
  std::uintmax_t total = 0;
  for (const auto& [time, size, path] : entries) {
    total += size;
    if (total > size_limit_) fs::remove(path, error);
  }
}

void keep_source(const std::string& source) {
  const fs::path folder = environment("STICTION_KEEP_SOURCE");
  if (folder.empty()) return;
  std::error_code reported_by_write_file;
  fs::create_directories(folder, reported_by_write_file);
  write_file(folder / (content_hash(source) + ".cpp"), source);
}

}  // namespace stiction::jit
