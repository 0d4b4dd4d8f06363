// Files that the build has put into the program (cmake/embed.cmake).
#pragma once

#include <span>
#include <string_view>

namespace stiction {

// Both views are followed by a zero byte.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

std::span<const EmbeddedFile> kernel_headers();
std::span<const EmbeddedFile> example_studies();

// cuRAND's Philox and what it includes, from the toolkit. Only in a build with CUDA.
std::span<const EmbeddedFile> toolkit_headers();

}  // namespace stiction
