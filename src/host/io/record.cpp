#include "host/io/record.hpp"

#include "stiction/error.hpp"

namespace stiction::io {
Record read_record(const std::filesystem::path&, const std::string&) {
  throw MachineError("not built");
}
}  // namespace stiction::io
