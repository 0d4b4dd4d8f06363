#include "host/library/internals.hpp"

namespace stiction {
void plot(const std::filesystem::path&, const std::filesystem::path&, const PlotAxes&,
          const Options&) {
  throw MachineError("not built");
}
}  // namespace stiction
