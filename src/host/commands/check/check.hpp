// "check": whether a study is valid, and how it is understood.
#pragma once

#include <functional>

#include "host/study/reading.hpp"
#include "stiction/types.hpp"

namespace stiction::commands {

using ReadStudy = std::function<study::Study(const study::Reading& reading)>;

// `read` reads the study at `root`. Throws InputError.
Report check_study(const study::Field& root, const ReadStudy& read, const Diagnostics& diagnostics);

}  // namespace stiction::commands
