// The result of "run" as text and as CSV. Commands that add to it start from these.
#pragma once

#include "host/commands/command.hpp"
#include "host/commands/run/entry.hpp"
#include "host/result/text.hpp"

namespace stiction::commands {

Views run_views();

// Which of the optional tables there are.
struct RunContents {
  bool has_series = false;
  bool has_histogram = false;
  bool has_curve = false;
  bool has_fragility = false;

  // Throws InputError.
  void require(Table table) const;
};

RunContents contents_of(const result::Result& result);

// Empty if there is none.
std::string bias_text(stats::Estimate bias);

std::string observables_text(const result::ShownPoints& points);

std::vector<std::string> run_headings(const result::Result& result, Table table);

// The counts of paths, and `own`.
result::Cells with_paths(const result::Entry& entry, result::Cells own);

void summary_rows(const RunEntry& entry, const result::AddRow& add_row);
void histogram_rows(const RunEntry& entry, const result::AddRow& add_row);
void curve_rows(const RunEntry& entry, const result::AddRow& add_row);
void series_rows(const RunEntry& entry, const result::AddRow& add_row);
void rows_of_series(const std::string& name, const Series& series, const result::AddRow& add_row);

}  // namespace stiction::commands
