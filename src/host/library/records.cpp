#include "host/library/internals.hpp"

namespace stiction {
Result record_spectrum(const std::filesystem::path&, const SpectrumSettings&, const Options&) {
  throw MachineError("not built");
}
Result identify(const std::filesystem::path&, const LoopColumns&, const Options&) {
  throw MachineError("not built");
}
}  // namespace stiction
