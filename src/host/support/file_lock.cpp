#include "host/support/file_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <random>
#include <system_error>
#include <thread>

#include "host/support/process.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction {
namespace fs = std::filesystem;
namespace {

using namespace std::chrono_literals;

// A process that has just been killed may hold its lock for a moment longer.
constexpr auto longest_wait = 1s;
constexpr std::size_t longest_signature = 512;

fs::path lock_beside(const fs::path& file) {
  const fs::path target = fs::weakly_canonical(fs::absolute(file));
  return target.parent_path() / fmt::format(".{}.lock", target.filename().string());
}

// The last holder removes its lock file, perhaps after this one was opened.
bool is_still_at(const Descriptor& file, const fs::path& path) {
  struct stat opened {};
  struct stat named {};
  return ::fstat(file.get(), &opened) == 0 && ::stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

FileLock::FileLock(const fs::path& file)
    : name_(file.string()),
      path_(lock_beside(file)),
      signature_(fmt::format("process {} on {}\n{:08x}\n", ::getpid(), host_name(),
                             std::random_device()())) {
  take();
}

FileLock::~FileLock() {
  if (holder() == signature_) ::unlink(path_.c_str());
}

void FileLock::take() try {
  for (const auto give_up = std::chrono::steady_clock::now() + longest_wait;;) {
    const Descriptor& lock =
        lock_.emplace(::open(path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
    if (!lock.is_open()) throw std::system_error(errno, std::generic_category());
    const bool is_held = ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_held && is_still_at(lock, path_)) {
      if (::ftruncate(lock.get(), 0) != 0) throw std::system_error(errno, std::generic_category());
      lock.write_all(signature_);
      ::fsync(lock.get());
      return;
    }
    if (std::chrono::steady_clock::now() > give_up) refuse();
    std::this_thread::sleep_for(20ms);
  }
} catch (const std::system_error& error) {
  throw InputError(
      {.file = name_},
      fmt::format("cannot write its lock, {}: {}. Remove that if no run is using it, or choose "
                  "another folder.",
                  path_.string(), error.code().message()));
}

void FileLock::confirm() {
  const std::optional<std::string> found = holder();
  if (!found) return take();
  if (*found != signature_) refuse();
}

// Opened afresh, as NFS shows what another machine wrote only to a new descriptor.
std::optional<std::string> FileLock::holder() const try {
  const Descriptor file(::open(path_.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
  if (!file.is_open()) return std::nullopt;
  return file.read_all(longest_signature);
} catch (const std::system_error&) {
  return std::nullopt;
}

void FileLock::refuse() const {
  const std::string found = holder().value_or("");
  const std::string who = found.substr(0, found.find('\n'));
  throw InputError(
      {.file = name_},
      fmt::format(
          "another run{} is using this file. Wait for it to end, or give each run its own file.",
          who.empty() ? "" : fmt::format(" ({})", printable(who, longest_signature))));
}

}  // namespace stiction
