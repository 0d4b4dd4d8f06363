#include "host/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "host/support/files.hpp"

namespace stiction {
namespace {

// A host that ignores SIGCHLD, or reaps every child, leaves waitpid no status to give. So a shell
// waits for the program, and prints its status last. The program's words are only its arguments.
constexpr std::string_view status_mark = "\nexit status ";
constexpr const char* waiting_script = R"sh((exec "$@"); printf '\nexit status %3d' $?)sh";
constexpr std::size_t status_length = status_mark.size() + 3;
constexpr std::size_t most_output = std::size_t{1} << 20U;

bool run_in_shell(const std::vector<std::string>& command, const Descriptor& output) {
  std::vector<std::string> words{"/bin/sh", "-c", waiting_script, "stiction"};
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t restored;
  ::sigemptyset(&restored);
  ::sigaddset(&restored, SIGCHLD);
  ::posix_spawnattr_setsigdefault(&attributes, &restored);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error =
      ::posix_spawn(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return false;
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return true;
}

// Removes it from the output. Nothing, if the shell was killed.
std::optional<int> take_status(const Descriptor& output) {
  const off_t start = ::lseek(output.get(), -static_cast<off_t>(status_length), SEEK_END);
  if (start < 0) return std::nullopt;
  const std::string tail = output.read_all(status_length);
  if (!tail.starts_with(status_mark) || ::ftruncate(output.get(), start) != 0) return std::nullopt;
  return std::stoi(tail.substr(status_mark.size()));
}

}  // namespace

std::optional<Finished> run_program(const std::vector<std::string>& command) {
  constexpr int not_executable = 126;
  constexpr int not_found = 127;
  const Descriptor output(::memfd_create("stiction-output", MFD_CLOEXEC));
  if (!output.is_open() || !run_in_shell(command, output)) return std::nullopt;
  const std::optional<int> status = take_status(output);
  if (status == not_executable || status == not_found) return std::nullopt;
  ::lseek(output.get(), 0, SEEK_SET);
  return Finished{status == 0, output.read_all(most_output)};
}

std::string host_name() {
  utsname system{};
  ::uname(&system);
  return static_cast<const char*>(system.nodename);
}

}  // namespace stiction
