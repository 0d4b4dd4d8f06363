#include "host/io/record_tables.hpp"

#include "stiction/error.hpp"

namespace stiction::io {
std::string spectrum_text(const Json&) { throw MachineError("not built"); }
std::string spectrum_csv(const Json&) { throw MachineError("not built"); }
std::string identify_text(const Json&) { throw MachineError("not built"); }
std::string identify_csv(const Json&) { throw MachineError("not built"); }
}  // namespace stiction::io
