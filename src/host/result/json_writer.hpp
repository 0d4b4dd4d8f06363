// A result as its JSON file.
#pragma once

#include "host/result/result.hpp"

namespace stiction::result {

// One entry at a time, so that a large sweep is never in memory as JSON.
void write_json(const Result& result, const Sink& sink);

// An item of "results", and its "point".
Json entry_json(const Result& result, std::size_t entry);
Json point_json(const std::vector<Coordinate>& coordinates, std::size_t entry);

// The file, with "results" empty.
Json outline_json(const Result& result);

// Sets "warnings" and "diagnostics".
void add_diagnostics(const std::vector<Diagnostic>& diagnostics, Json& file);

}  // namespace stiction::result
