// Reading whole files, and writing them so that a reader sees the old one or the new one.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace stiction {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

  // These throw std::system_error. read_all stops once it has more than `limit` bytes.
  [[nodiscard]] std::string read_all(std::size_t limit) const;
  void write_all(std::string_view bytes) const;

 private:
  int number_;
};

// Throws InputError if the file cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

// To its end. Throws InputError.
std::string read_standard_input(std::size_t limit);
inline constexpr const char* standard_input_name = "standard input";

// Writes beside `path` under a random name, and renames on commit. Without a commit nothing is
// left. Throws std::system_error.
class AtomicFile {
 public:
  enum class Kind {
    ForUser,  // follows a link, keeps an earlier file's permissions, and writes a pipe directly
    Private,  // replaces whatever has that name with a file that only its owner can use
  };

  explicit AtomicFile(const std::filesystem::path& path, Kind kind = Kind::ForUser);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes) { file_.write_all(bytes); }
  void commit();

 private:
  Kind kind_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  Descriptor file_;
};

// Throws InputError unless an AtomicFile could be made at `path`.
void require_writable(const std::filesystem::path& path);

// Throws MachineError, and leaves any earlier file whole.
void write_file(const std::filesystem::path& path, const std::function<void(AtomicFile&)>& fill);
void write_file(const std::filesystem::path& path, std::string_view bytes);

// A private folder for scratch files, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// The value of an environment variable, or "" if it is not set.
std::string environment(const char* name);

}  // namespace stiction
