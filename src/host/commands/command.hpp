// What a command is. Each has a folder, which gives one Definition, and a row in the registry.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/plot/figure.hpp"
#include "host/result/csv_table.hpp"
#include "host/result/result.hpp"
#include "host/runtime/engine.hpp"
#include "host/study/reading.hpp"

namespace stiction::commands {

// A checked study, and the means to run it. Its jobs have been compiled.
struct Task {
  const study::Study& study;
  std::vector<backend::Job>& jobs;
  const runtime::Engine& engine;
  const Diagnostics& diagnostics;
};

// How a command runs a study. The functions throw InputError, and those after `run` are optional.
struct Driver {
  study::Reading reading = {};
  study::Section section = {};  // of its own settings, if it has any
  bool is_adaptive = false;     // its later jobs depend on the results of the earlier ones
  bool can_be_sharded = true;   // an adaptive one then has a first round that is known ahead

  // Not yet compiled.
  std::vector<backend::Job> (*plan)(const study::Study& study) = nullptr;

  // One for each entry of the sweep, or none unless the engine leads.
  result::Entries (*run)(const Task& task) = nullptr;

  // Optional: the sources of kernels that `run` may need besides the plan's.
  std::vector<std::string> (*later_kernels)(const study::Study& study) = nullptr;

  // Writes the defaults of its settings into the study that the result keeps.
  void (*fill_defaults)(const study::Study& study, result::Json& filled) = nullptr;

  // Adds what it finds across the entries of a whole run.
  void (*conclude)(const Task& task, result::Result& result) = nullptr;

  // Refuses, before the run, a table that this study will not have.
  void (*require_table)(const study::Study& study, Table table) = nullptr;
};

// How a command's result is shown. Nothing here computes a statistic.
struct Views {
  std::unique_ptr<result::Entry> (*new_entry)() = nullptr;
  std::string (*text)(const result::Result& result) = nullptr;

  std::vector<Table> tables = {};  // the default first
  // `table` is one of those. Throws InputError if this result lacks it.
  result::CsvTable (*table)(const result::Result& result, Table table) = nullptr;

  // The most telling first; some may have no panel. Throws InputError for axes that it lacks.
  plotting::Figures (*figures)(const result::Result& result, const PlotAxes& axes) = nullptr;

  std::string_view report_note = {};  // on what the fields mean
};

struct Definition {
  std::string_view name;
  Driver driver;  // empty for a command that takes no study
  Views views;
};

template <class Own>
std::unique_ptr<result::Entry> new_entry() {
  return std::make_unique<Own>();
}

}  // namespace stiction::commands
