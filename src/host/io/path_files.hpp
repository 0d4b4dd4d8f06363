// Saved paths as files.
#pragma once

#include <filesystem>

#include "host/ensemble/saved_paths.hpp"

namespace stiction::io {

enum class PathFormat { Csv, Npy };

// Runs the paths and writes them as they come. Throws MachineError, and then leaves any earlier
// file whole.
void write_paths(ensemble::SavedPaths& paths, const ensemble::Engine& engine,
                 const std::filesystem::path& file, PathFormat format);

}  // namespace stiction::io
