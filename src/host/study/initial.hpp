// The "initial" values of a model.
#pragma once

#include <optional>

#include "host/study/model_reader.hpp"

namespace stiction::study {

// A variable that is not given keeps its value in `defaults`. One initial value may use another.
void read_initial(ModelReader& reader, const std::optional<Field>& initial, expr::Vector defaults);

}  // namespace stiction::study
