// Names for the hand-written templates of src/kernels, and for what they take at compile time.
#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace stiction::model {

// As kernel::Indices.
struct KernelIndices {
  std::vector<std::size_t> values;
};

struct KernelType;

// A flag, a size, a list of indices or a type.
using KernelValue = std::variant<bool, std::size_t, KernelIndices, KernelType>;

struct KernelType {
  std::string name;
  std::vector<KernelValue> arguments;  // none for a type that is no template
};

// A law or a scheme.
struct KernelPart {
  KernelType type;
  std::string header;  // such as kernels/laws/box.hpp
};

}  // namespace stiction::model
