// The command that starts real MPI ranks of the program, on this machine alone. The benchmarks use
// it too.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include "host/support/process.hpp"

namespace stiction::test {

inline bool has_open_mpi() {
  const auto answer = run_program({"mpirun", "--version"});
  return answer && answer->output.find("Open MPI") != std::string::npos;
}

// mpirun refuses to run as root, so root's ranks run as nobody. They get a copy of the program and
// a cache in `folder`, as nobody may be unable to reach the build.
inline std::vector<std::string> as_ordinary_user(const std::filesystem::path& folder,
                                                 const std::filesystem::path& program) {
  namespace fs = std::filesystem;
  constexpr uid_t nobody = 65534;
  fs::copy_file(program, folder / "stiction", fs::copy_options::skip_existing);
  std::vector<std::string> words{"env", "HOME=" + folder.string(), "TMPDIR=" + folder.string(),
                                 "STICTION_CACHE=" + (folder / "cache").string()};
  if (::geteuid() == 0 && ::chown(folder.c_str(), nobody, nobody) == 0) {
    words.insert(words.begin(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
  }
  return words;
}

// Shared memory is all that these ranks need, and looking for networks is slow. So is the sleep
// with which mpirun ends a job that has failed.
inline std::vector<std::string> mpirun(int ranks) {
  return {"mpirun",
          "-n",
          std::to_string(ranks),
          "--oversubscribe",
          "--bind-to",
          "none",
          "--mca",
          "pml",
          "ob1",
          "--mca",
          "btl",
          "self,vader",
          "--mca",
          "odls_base_sigkill_timeout",
          "0"};
}

}  // namespace stiction::test
