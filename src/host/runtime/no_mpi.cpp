// Takes the place of mpi.cpp in a build without MPI.
#include "host/runtime/link.hpp"
#include "stiction/error.hpp"

namespace stiction::runtime {

bool has_mpi() { return false; }

std::unique_ptr<Link> open_mpi_link() {
  throw MachineError(
      "this stiction was built without MPI, so each rank would run the whole study. Install Open "
      "MPI and build it again, or use `shard`.");
}

}  // namespace stiction::runtime
