// The "parameters" of a model.
#pragma once

#include <optional>

#include "host/study/model_reader.hpp"

namespace stiction::study {

// `overrides` gives some of them other values, by their plain names.
void read_parameters(ModelReader& reader, const Field& parameters,
                     const std::optional<Field>& overrides);

}  // namespace stiction::study
