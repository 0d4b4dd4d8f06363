// The key "events" of a model, and the function count.
#pragma once

#include "host/study/model_reader.hpp"

namespace stiction::study {

// In the stage Laws, after the laws and the contacts.
void read_events(ModelReader& reader, const Field& model);

}  // namespace stiction::study
