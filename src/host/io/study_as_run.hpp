// The study with its defaults filled in, so that it means the same to every later version.
#pragma once

#include "host/io/json.hpp"
#include "host/model/study.hpp"

namespace stiction::io {

Json study_as_run(const model::Study& study, model::Purpose purpose);

}  // namespace stiction::io
