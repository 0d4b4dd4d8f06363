// The inputs that a program has added to a study, where a misspelt name would go unnoticed.
#pragma once

#include "host/study/document.hpp"
#include "host/study/reading.hpp"

namespace stiction::study {

// Throws InputError for one that nothing in the study names.
void require_added_inputs_used(const Document& document, const Reading& reading);

}  // namespace stiction::study
