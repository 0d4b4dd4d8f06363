// "spectrum" of a record, which runs no paths.
#pragma once

#include "host/commands/shared/record_task.hpp"
#include "stiction/types.hpp"

namespace stiction::commands {

// These throw InputError. A second component is for RotD, and `second` may be empty.
result::Result spectrum_of_files(RecordTask task, const std::filesystem::path& second,
                                 const SpectrumSettings& settings);
result::Result spectrum_of_samples(RecordTask task, const std::vector<const TimeSeries*>& grounds,
                                   const SpectrumSettings& settings);

}  // namespace stiction::commands
