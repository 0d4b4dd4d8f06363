// The "inputs" of a model: records and filtered noise, as named signals.
#pragma once

#include "host/study/model_reader.hpp"

namespace stiction::study {

// The scope then knows their names, duration(input) and peak(input).
void read_inputs(ModelReader& reader, const Field& inputs);

// Such a study is of a ground motion alone, and only "spectrum" can run it.
bool has_only_inputs(const Field& root);

}  // namespace stiction::study
