// The "model" of a study, at one sweep point: what all its types have in common.
#pragma once

#include <cstddef>

#include "host/study/draws.hpp"
#include "host/study/record_store.hpp"
#include "host/study/sensitivities.hpp"

namespace stiction::study {

// The names refer to it when they are first used, so it lives for as long as they do.
struct ModelReader {
  Scope& scope;
  RandomDraws& draws;
  Perturbations& perturbations;
  RecordStore& records;
  const model::Sweep& sweep;
  std::size_t point;
};

// The stage Names. It checks the model's keys, and reads its parameters, definitions and inputs.
void read_names(ModelReader& reader, const Field& model);

// The same, and the stages after it up to Laws.
void read_model(ModelReader& reader, const Field& model);

}  // namespace stiction::study
