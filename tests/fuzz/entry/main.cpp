// libFuzzer's entry, compiled once for each STICTION_FUZZ_TARGET.
#include <cstddef>
#include <cstdint>

#include "fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT
  stiction::fuzz::STICTION_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
