// A record from the columns of a table.
#pragma once

#include <span>

#include "host/records/lines.hpp"
#include "host/records/record.hpp"

namespace stiction::records {

// The rows from which a column is judged.
inline constexpr std::size_t rows_judged = 2'000;

// Whether values rise or fall as times would, even with a few of them out of place.
bool may_be_times(std::span<const double> values, bool has_dt);

// These throw InputError. `holds` says what the file has in place of times.
Record read_table(const Lines& start, const Selection& selection);
[[noreturn]] void refuse_for_want_of_dt(const Place& place, std::string_view holds);

}  // namespace stiction::records
