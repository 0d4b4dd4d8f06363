// "check": whether a study is valid, and how it is understood.
#pragma once

#include <functional>

#include "host/model/reading.hpp"
#include "stiction/types.hpp"

namespace stiction::commands {

using ReadStudy = std::function<model::Study(const model::Reading& reading)>;

// `read` reads the study at `root`. Throws InputError.
Report check_study(const model::Field& root, const ReadStudy& read, const Diagnostics& diagnostics);

}  // namespace stiction::commands
