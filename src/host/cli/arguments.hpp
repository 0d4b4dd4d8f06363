// The command line, parsed.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "stiction/stiction.hpp"

namespace stiction::cli {

struct Arguments {
  std::string command;
  std::string file;         // the study, the record, or what is plotted
  std::string second_file;  // a record's other component
  std::string example;
  std::vector<std::pair<std::string, std::string>> settings;

  std::optional<std::filesystem::path> output;
  Table table = Table::Default;
  bool json = false;
  std::uint64_t saved_paths = 0;
  std::optional<std::filesystem::path> paths_file;

  SpectrumSettings spectrum;
  LoopColumns columns;
  PlotAxes axes;

  std::filesystem::path checkpoint;
  double checkpoint_seconds = 0;
  std::optional<double> max_seconds;
  std::optional<Shard> shard;
  std::vector<std::filesystem::path> shards;  // to merge
  std::string target;
  std::vector<std::string> compiled_commands;

  Backend backend = Backend::Auto;
  unsigned threads = 0;
  bool quiet = false;
  bool allow_failed = false;
  bool no_audit = false;
  bool is_strict = false;
};

// Whether "spectrum" was given a study, and not a record.
bool is_study_file(const std::filesystem::path& file);

// Gives the text to print instead, for --help and --version. Throws InputError.
std::variant<Arguments, std::string> parse_arguments(int count, const char* const* words);

}  // namespace stiction::cli
