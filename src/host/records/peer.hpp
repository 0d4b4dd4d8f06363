// PEER's strong-motion files: a few lines of text, the count and the step, and then the values.
#pragma once

#include <optional>

#include "host/records/lines.hpp"
#include "host/records/record.hpp"

namespace stiction::records {

// Nothing if the text is not in that format, unless its name says that it must be. Throws
// InputError.
std::optional<Record> read_peer(const Lines& start, bool is_named_so);

}  // namespace stiction::records
