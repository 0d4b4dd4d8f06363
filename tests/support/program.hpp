// Running the stiction program as a user would, in a folder of the test's own.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/support/files.hpp"

namespace stiction::test {

std::filesystem::path source_folder();
std::filesystem::path program_file();

// A temporary folder, removed with all that it holds.
class Folder {
 public:
  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
  [[nodiscard]] std::string operator/(const std::string& name) const { return path() / name; }

  void write(const std::string& name, std::string_view bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  // Sorted, hidden ones included.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  TemporaryFolder folder_;
};

struct Outcome {
  int status;  // minus the signal's number, if one killed it
  std::string out;
  std::string err;
};

// The audit is turned off, unless this stands among a command's arguments.
inline const std::string with_audit = "(with the audit)";

// The program, started with no shell. It is killed if it outlives this object.
class Program {
 public:
  // `variables` are NAME=value, and replace inherited ones of the same name.
  // A `launcher` is the whole command up to the arguments, such as mpirun and the program.
  Program(const Folder& working_folder, std::vector<std::string> arguments,
          std::vector<std::string> variables = {}, const std::vector<std::string>& launcher = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] bool has_ended() const;

  // Returns once the file exists and is not as `before`, or the program has ended.
  void await_change(const std::filesystem::path& file, const std::string& before = {}) const;

  Outcome wait();

 private:
  Folder streams_;
  pid_t id_ = 0;
};

Outcome run_cli(const Folder& working_folder, std::vector<std::string> arguments,
                std::vector<std::string> variables = {});

}  // namespace stiction::test
