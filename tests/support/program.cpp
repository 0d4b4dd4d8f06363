#include "support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <limits>
#include <system_error>
#include <utility>

namespace stiction::test {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

void inherit_the_rest(std::vector<std::string>& variables) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string inherited = *entry;
    const std::string name = inherited.substr(0, inherited.find('=') + 1);
    if (std::none_of(variables.begin(), variables.end(),
                     [&](const std::string& given) { return given.starts_with(name); })) {
      variables.push_back(inherited);
    }
  }
}

// The GPU bundle runs the tests away from the checkout, and says where things are.
std::string location(const char* variable, const char* as_built) {
  const std::string given = environment(variable);
  return std::filesystem::absolute(given.empty() ? as_built : given);
}

}  // namespace

std::filesystem::path source_folder() {
  return location("STICTION_TEST_ROOT", STICTION_SOURCE_FOLDER);
}

std::filesystem::path program_file() { return location("STICTION_TEST_PROGRAM", STICTION_PROGRAM); }

void Folder::write(const std::string& name, std::string_view bytes) const {
  write_file(path() / name, bytes);
}

std::string Folder::read(const std::string& name) const {
  return read_file(path() / name, std::numeric_limits<int>::max());
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path())) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

Program::Program(const Folder& working_folder, std::vector<std::string> arguments,
                 std::vector<std::string> variables, const std::vector<std::string>& launcher) {
  if (std::erase(arguments, with_audit) == 0 && !arguments.empty() &&
      (arguments[0] == "run" || arguments[0] == "temperature" || arguments[0] == "rare" ||
       arguments[0] == "merge")) {
    arguments.insert(arguments.begin() + 1, "--no-audit");
  }
  if (launcher.empty()) arguments.insert(arguments.begin(), program_file());
  arguments.insert(arguments.begin(), launcher.begin(), launcher.end());
  const std::string program = arguments[0];
  inherit_the_rest(variables);
  const std::string out = streams_ / "out";
  const std::string err = streams_ / "err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addchdir_np(&actions, working_folder.path().c_str());
  const int error =
      posix_spawnp(&id_, program.c_str(), &actions, nullptr, null_terminated(arguments).data(),
                   null_terminated(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), program);
}

Program::~Program() {
  if (id_ == 0) return;
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

bool Program::has_ended() const {
  siginfo_t state{};
  ::waitid(P_PID, static_cast<id_t>(id_), &state, WEXITED | WNOHANG | WNOWAIT);
  return state.si_pid != 0;
}

void Program::await_change(const std::filesystem::path& file, const std::string& before) const {
  while (!has_ended() && (!std::filesystem::exists(file) ||
                          read_file(file, std::numeric_limits<int>::max()) == before)) {
    ::usleep(3000);
  }
}

Outcome Program::wait() {
  int status = 0;
  ::waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), streams_.read("out"),
          streams_.read("err")};
}

Outcome run_cli(const Folder& working_folder, std::vector<std::string> arguments,
                std::vector<std::string> variables) {
  return Program(working_folder, std::move(arguments), std::move(variables)).wait();
}

}  // namespace stiction::test
