// A record from a file in no strong-motion format: a table, or values alone.
#pragma once

#include "host/records/lines.hpp"
#include "host/records/record.hpp"

namespace stiction::records {

// Throws InputError.
Record read_plain(const Lines& start, Selection selection);

}  // namespace stiction::records
