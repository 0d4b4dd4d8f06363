#include "host/plot/report_tables.hpp"

#include <algorithm>
#include <cmath>

#include "host/plot/points.hpp"

namespace stiction::plotting {
namespace {

constexpr std::size_t most_rows = 500;

// In every table, the error of "mean" is "stderr", and that of KEY is KEY_stderr.
std::string cell_text(const result::Cells& cells, const std::string& heading) {
  const result::Cell* cell = find_cell(cells, heading);
  if (cell == nullptr) return "";
  if (const auto* words = std::get_if<std::string>(&cell->value)) return *words;
  if (const auto* count = std::get_if<std::int64_t>(&cell->value)) return std::to_string(*count);
  const double real = std::get<double>(cell->value);
  if (!std::isfinite(real)) return "";
  const result::Cell* beside = find_cell(cells, heading == "mean" ? "stderr" : heading + "_stderr");
  const double error = beside == nullptr ? missing : std::get<double>(beside->value);
  return std::isfinite(error) ? result::with_error(real, error) : result::rounded(real);
}

void drop_empty_columns(ReportTable& table) {
  for (std::size_t column = table.headings.size(); column-- > 0;) {
    const auto is_filled = [&](const result::Row& row) { return !row[column].empty(); };
    if (std::any_of(table.rows.begin(), table.rows.end(), is_filled)) continue;
    const auto offset = static_cast<std::ptrdiff_t>(column);
    table.headings.erase(table.headings.begin() + offset);
    for (result::Row& row : table.rows) row.erase(row.begin() + offset);
  }
}

}  // namespace

ReportTable report_table(const std::string& title, const result::Result& result,
                         const result::CsvTable& table) {
  result::Row own = table.headings;
  std::erase_if(own, [](const std::string& heading) { return heading.ends_with("stderr"); });
  ReportTable shown{title, table.note};
  for (const result::Coordinate& swept : result.coordinates) shown.headings.push_back(swept.key);
  shown.headings.insert(shown.headings.end(), own.begin(), own.end());
  for (std::size_t entry = 0; entry < result.entries.size() && !shown.is_cut; ++entry) {
    table.rows_of(*result.entries[entry], [&](const result::Cells& cells) {
      shown.is_cut = shown.rows.size() == most_rows;
      if (shown.is_cut) return;
      result::Row& row = shown.rows.emplace_back();
      for (const result::Coordinate& swept : result.coordinates) {
        row.push_back(spelled_out(swept.at(entry)));
      }
      for (const std::string& heading : own) row.push_back(cell_text(cells, heading));
    });
  }
  drop_empty_columns(shown);
  return shown;
}

}  // namespace stiction::plotting
