// What kernels/loop/curve_store.hpp reads.
#pragma once

#include <span>
#include <string>

#include "host/codegen/function_printer.hpp"

namespace stiction::codegen {

struct CurveSource {
  std::string structs;
  std::string members;     // of the model's struct
  std::size_t kept = 0;    // among the carried columns
  std::size_t memory = 0;  // besides, in doubles
};

CurveSource curve_source(std::span<const model::Curve> curves, FunctionPrinter& function);

}  // namespace stiction::codegen
