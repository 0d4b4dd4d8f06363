// A checked study.
#pragma once

#include <vector>

#include "host/model/experiment.hpp"
#include "host/study/record_store.hpp"

namespace stiction::study {

inline constexpr std::size_t most_diagnostics = 20;

// It refers to its document, which must outlive it.
struct Study : model::Experiment {
  Field source;
  Diagnostics diagnostics{{}, most_diagnostics};
  std::vector<InputFile> input_files = {};
};

// What to say on catching expr::GraphTooLarge.
[[noreturn]] void refuse_large_graph(const Field& root);

}  // namespace stiction::study
