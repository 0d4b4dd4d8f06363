// Saved paths as files, or as an array.
#pragma once

#include <filesystem>

#include "host/commands/run/saved_paths.hpp"

namespace stiction::commands {

enum class PathFormat { Csv, Npy };

// Runs the paths and writes them as they come. Throws MachineError, and then leaves any earlier
// file whole.
void write_paths(SavedPaths& paths, const runtime::Engine& engine,
                 const std::filesystem::path& file, PathFormat format);

// As the .npy file has them.
Paths paths_in_memory(SavedPaths& paths, const runtime::Engine& engine);

}  // namespace stiction::commands
