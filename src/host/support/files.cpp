#include "host/support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>

#include "stiction/error.hpp"

namespace stiction {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

bool is_special(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

// Renaming over a link would replace the link, and leave the user's file as it was.
fs::path resolved(const fs::path& path) {
  return is_special(path) ? path : fs::weakly_canonical(fs::absolute(path));
}

// Process numbers repeat across the nodes that share a folder, so the name is random.
fs::path temporary_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / fmt::format(".stiction-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

Descriptor::~Descriptor() {
  if (is_open()) ::close(number_);
}

std::string Descriptor::read_all(std::size_t limit) const {
  std::string bytes;
  // Growing by doubling would need three times the memory at its peak.
  if (struct stat status{}; ::fstat(number_, &status) == 0) {
    bytes.reserve(std::min(static_cast<std::size_t>(status.st_size), limit));
  }
  std::array<char, 65536> buffer{};
  while (bytes.size() <= limit) {
    const ssize_t count = ::read(number_, buffer.data(), buffer.size());
    if (count == 0) break;
    if (count < 0) throw_errno();
    bytes.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

void Descriptor::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(number_, bytes.data(), bytes.size());
    if (count < 0) throw_errno();
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

std::string read_file(const fs::path& path, std::size_t limit) {
  try {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.is_open()) throw_errno();
    if (!fs::is_regular_file(path) || fs::file_size(path) <= limit) {
      std::string bytes = file.read_all(limit);
      if (bytes.size() <= limit) return bytes;
    }
  } catch (const std::system_error& error) {
    throw InputError({.file = path.string()},
                     fmt::format("cannot read the file: {}. Check its name and permissions.",
                                 error.code().message()));
  }
  throw InputError(
      {.file = path.string()},
      fmt::format("the file is larger than the limit of {} MiB. Check that it is the right one.",
                  limit >> 20U));
}

std::string read_standard_input(std::size_t limit) {
  const Place place{.file = standard_input_name};
  try {
    // /dev/stdin cannot be opened where the input is a socket.
    const Descriptor input(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    if (!input.is_open()) throw_errno();
    std::string bytes = input.read_all(limit);
    if (bytes.size() <= limit) return bytes;
  } catch (const std::system_error& error) {
    throw InputError(place, fmt::format("cannot read it: {}. Give a file in its place.",
                                        error.code().message()));
  }
  throw InputError(
      place,
      fmt::format("it is longer than the limit of {} MiB. Check what is piped in.", limit >> 20U));
}

AtomicFile::AtomicFile(const fs::path& path, Kind kind)
    : kind_(kind),
      target_(kind == Kind::ForUser ? resolved(path) : path),
      temporary_(kind == Kind::ForUser && is_special(path) ? fs::path()
                                                           : temporary_beside(target_)),
      file_(temporary_.empty() ? ::open(target_.c_str(), O_WRONLY | O_CLOEXEC)
                               : ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                        kind == Kind::ForUser ? 0666 : 0600)) {
  if (!file_.is_open()) throw_errno();
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::commit() {
  if (temporary_.empty()) return;
  if (struct stat earlier{}; kind_ == Kind::ForUser && ::stat(target_.c_str(), &earlier) == 0) {
    ::fchmod(file_.get(), earlier.st_mode & 0777U);
  }
  if (::fsync(file_.get()) != 0) throw_errno();
  fs::rename(temporary_, target_);
  temporary_.clear();
}

void require_writable(const fs::path& path) {
  try {
    if (fs::is_directory(path)) {
      throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    }
    if (fs::exists(path) && ::access(path.c_str(), W_OK) != 0) throw_errno();
    if (!is_special(path)) const AtomicFile probe(path);
  } catch (const std::system_error& error) {
    throw InputError(
        {.file = path.string()},
        fmt::format("cannot write there: {}. Choose a file in a folder that exists and that "
                    "you may write to.",
                    error.code().message()));
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_file(path, [bytes](AtomicFile& file) { file.write(bytes); });
}

void write_file(const fs::path& path, const std::function<void(AtomicFile&)>& fill) {
  try {
    AtomicFile file(path);
    fill(file);
    file.commit();
  } catch (const std::system_error& error) {
    throw MachineError(
        fmt::format("{}: cannot write the file: {}. Any earlier file of that name is unchanged.",
                    path.string(), error.code().message()));
  }
}

TemporaryFolder::TemporaryFolder() {
  try {
    std::string name = (fs::temp_directory_path() / "stiction-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) throw_errno();
    path_ = name;
  } catch (const std::system_error& error) {
    throw MachineError(fmt::format(
        "cannot make a temporary folder: {}. Set TMPDIR to a folder that you may write to.",
        error.code().message()));
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace stiction
