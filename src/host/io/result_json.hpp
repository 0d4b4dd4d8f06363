// The parts of a result file.
#pragma once

#include "host/analysis/estimate.hpp"
#include "host/ensemble/accumulator.hpp"
#include "host/io/json.hpp"
#include "host/model/study.hpp"

namespace stiction::io {

// The value under `key`, and "stderr".
Json estimate_json(const char* key, analysis::Estimate estimate);

// The sweep's values at one point.
Json point_json(const model::Sweep& sweep, std::size_t point);

// One entry of "results".
Json point_result(const model::Study& study, model::Purpose purpose, const model::Variant& variant,
                  std::size_t point, const ensemble::PointSummary& summary);

}  // namespace stiction::io
