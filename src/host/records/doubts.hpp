// Signs that a plain file, which could be read, was not read as it was meant.
#pragma once

#include <vector>

#include "host/records/record.hpp"
#include "host/records/rows.hpp"

namespace stiction::records {

// The mean squared change along the first rows, over that down their columns. A sampled signal
// changes least from one sample to the next.
double roughness_along_rows(const NumberRows& file);

// Throws InputError if the first or last rows hold a number that is far above all others, as a
// header's count or an end mark is.
void require_no_stray_value(const NumberRows& file, const NumberRows::All& all);

// These add their warnings to the record.
void doubt_columns(const NumberRows& file, bool is_one_chosen, Record& record);
void doubt_samples(const Place& file, Record& record);

// It also takes the unit from the text above the data, if the record has none.
void compare_with_titles(const Lines& start, const NumberRows& file, Record& record);

}  // namespace stiction::records
