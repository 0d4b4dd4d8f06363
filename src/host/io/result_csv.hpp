// A result file as one tidy table: a header row, the sweep's keys first, one figure a cell.
#pragma once

#include <string>

#include "host/io/json.hpp"
#include "stiction/types.hpp"

namespace stiction::io {

// What decides which tables a result has.
struct Contents {
  std::string command;
  bool has_series = false;
  bool has_histogram = false;
};

// Throws InputError if a result with these contents has no such table.
void require_table(const Contents& contents, Table table);

std::string result_csv(const Json& result, Table table);

}  // namespace stiction::io
