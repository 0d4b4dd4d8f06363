// Building the model of one sweep point, stage by stage.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "host/study/reading.hpp"

namespace stiction::study {

struct BuiltVariant {
  model::Variant variant;
  std::vector<Diagnostic> warnings;
  std::set<std::string>
      structural_parameters;  // those of the sweep on which it turned out to depend
  std::size_t size = 0;       // what it costs to build and to keep, as a number of operations
};

// Throws InputError.
BuiltVariant build_variant(const Study& study, const Reading& reading, RecordStore& records,
                           std::size_t point);

}  // namespace stiction::study
