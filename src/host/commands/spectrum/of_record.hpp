// "spectrum" of one record, which runs no paths.
#pragma once

#include "host/commands/shared/record_task.hpp"
#include "stiction/types.hpp"

namespace stiction::commands {

// These throw InputError.
result::Result spectrum_of_file(RecordTask task, const SpectrumSettings& settings);
result::Result spectrum_of_samples(RecordTask task, const TimeSeries& ground,
                                   const SpectrumSettings& settings);

}  // namespace stiction::commands
