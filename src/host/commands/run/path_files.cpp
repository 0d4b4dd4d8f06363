#include "host/commands/run/path_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/result/csv.hpp"
#include "host/support/files.hpp"

namespace stiction::commands {
namespace {

using result::csv_number;
using result::csv_text;
using result::distinct_heading;

std::string csv_header(const SavedPaths& paths) {
  std::vector<std::string> headings{"point", "path", "t"};
  for (const std::string& name : paths.columns()) {
    headings.push_back(distinct_heading(name, headings, "observe."));
  }
  std::string line;
  for (const std::string& heading : headings) line += csv_text(heading) + ",";
  line.back() = '\n';
  return line;
}

std::string csv_rows(const SavedPaths& paths, std::size_t point, std::uint64_t path,
                     std::span<const double> values) {
  const std::size_t width = paths.columns().size() + 1;
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % width == 0) text += fmt::format("{},{}", point, path);
    text += ',' + csv_number(values[i]);
    if ((i + 1) % width == 0) text += '\n';
  }
  return text;
}

// Version 1.0 of NumPy's format: a magic string, a length, and a dictionary padded to 64 bytes.
std::string npy_header(const SavedPaths& paths) {
  constexpr std::size_t preamble = 10;
  std::string dictionary =
      fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}, {}, {}, {}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', paths.points(),
                  paths.paths(), paths.most_outputs(), paths.columns().size() + 1);
  dictionary.append(63 - (preamble + dictionary.size()) % 64, ' ') += '\n';
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(dictionary.size() & 0xFFU) +
         static_cast<char>(dictionary.size() >> 8U) + dictionary;
}

// A sweep point with fewer outputs than the others is padded with NaN.
std::string npy_rows(const SavedPaths& paths, std::span<const double> values) {
  std::vector padded(values.begin(), values.end());
  padded.resize(paths.most_outputs() * (paths.columns().size() + 1), std::nan(""));
  return {reinterpret_cast<const char*>(padded.data()), padded.size() * sizeof(double)};
}

}  // namespace

Paths paths_in_memory(SavedPaths& paths, const runtime::Engine& engine) {
  Paths all{{"t"},
            {{"point", "path", "output", "column"},
             {paths.points(), paths.paths(), paths.most_outputs(), paths.columns().size() + 1}}};
  for (const std::string& name : paths.columns())
    all.columns.push_back(distinct_heading(name, all.columns, "observe."));
  const std::size_t per_path = paths.most_outputs() * all.columns.size();
  all.array.values.resize(paths.points() * paths.paths() * per_path, std::nan(""));
  all.failed = {{"point", "path"}, {paths.points(), paths.paths()}};
  paths.run(engine, [&](std::size_t point, std::uint64_t path, std::span<const double> values,
                        bool has_failed) {
    all.failed.values.push_back(has_failed ? 1 : 0);
    std::copy(values.begin(), values.end(),
              all.array.values.data() + (point * paths.paths() + path) * per_path);
  });
  return all;
}

void write_paths(SavedPaths& paths, const runtime::Engine& engine,
                 const std::filesystem::path& file, PathFormat format) {
  const bool is_csv = format == PathFormat::Csv;
  write_file(file, [&](AtomicFile& output) {
    output.write(is_csv ? csv_header(paths) : npy_header(paths));
    paths.run(engine, [&](std::size_t point, std::uint64_t path, std::span<const double> values,
                          bool /*has_failed*/) {
      output.write(is_csv ? csv_rows(paths, point, path, values) : npy_rows(paths, values));
    });
  });
}

}  // namespace stiction::commands
