// Columns of numbers from a table, however it was saved.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/records/layout.hpp"

namespace stiction::records {

// All of these throw InputError.

// `name` is a heading, or a number from 1; the result counts from 0.
std::size_t find_column(const TableLayout& layout, const std::string& name);

// Such as: 2 ("acc (g)").
std::string column_label(const TableLayout& layout, std::size_t column);

// One list for each of `columns`, of two or more rows. Other columns may hold anything. The column
// `time`, which is one of them, must rise.
std::vector<std::vector<double>> read_columns(const TableLayout& layout,
                                              const std::vector<std::size_t>& columns,
                                              std::optional<std::size_t> time);

}  // namespace stiction::records
