// Whether a launcher has started this process as one of several ranks.
#include <fmt/core.h>

#include "host/runtime/ranks.hpp"
#include "host/support/files.hpp"
#include "stiction/stiction.hpp"

namespace stiction {
namespace {

// Open MPI's mpirun, MPICH's or srun --mpi=pmi2, and srun --mpi=pmix.
std::string launched_ranks() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (std::string size = environment(variable); !size.empty()) return size;
  }
  return environment("PMIX_RANK").empty() ? "" : environment("SLURM_STEP_NUM_TASKS");
}

}  // namespace

void on_ranks(const std::function<void(Ranks* ranks, bool leads)>& work) {
  const std::string size = launched_ranks();
  if (size.empty() || size == "1" || environment("STICTION_MPI") == "0") return work(nullptr, true);
  const std::unique_ptr<runtime::Link> link = runtime::open_mpi_link();
  Ranks ranks(*link);
  ranks.serve([&] {
    // Otherwise each process would take itself for the only one, and do all the work.
    if (std::to_string(ranks.size()) != size) {
      throw MachineError(
          fmt::format("{} ranks were started, but MPI sees {}. Use the launcher of the MPI that "
                      "stiction was built with.",
                      size, ranks.size()));
    }
    work(&ranks, ranks.leads());
  });
}

}  // namespace stiction
