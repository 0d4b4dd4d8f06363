// A result, and saving it.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "host/api/internals.hpp"
#include "host/result/arrays.hpp"
#include "host/result/json_reader.hpp"
#include "host/result/json_writer.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;

const commands::Definition& command_of(const result::Result& result) {
  return commands::find_command(result.command)->definition;
}

Table chosen_table(const commands::Definition& command, Table table) {
  const std::vector<Table>& tables = command.views.tables;
  if (table == Table::Default) return tables.front();
  if (std::count(tables.begin(), tables.end(), table) > 0) return table;
  static const std::map<Table, std::string> names{
      {Table::Summary, "summary"},     {Table::Series, "series"}, {Table::Levels, "levels"},
      {Table::Histogram, "histogram"}, {Table::Curve, "curve"},   {Table::Fragility, "fragility"}};
  std::vector<std::string> known;
  for (const Table own : tables) known.push_back(names.at(own));
  std::vector<std::string> owners;
  for (const commands::RegistryRow& row : commands::registry()) {
    const std::vector<Table>& theirs = row.definition.views.tables;
    if (std::count(theirs.begin(), theirs.end(), table) > 0)
      owners.push_back(quote(row.definition.name));
  }
  throw InputError({.option = "table"},
                   fmt::format("\"{}\" has {}, and this one belongs to {}. Choose {}.",
                               command.name, known.size() == 1 ? "one table" : "no such table",
                               listed(owners), listed(known, "or")));
}

using Writer = std::function<void(const result::Sink&)>;

Writer json_writer(const result::Result& result) {
  return [&result](const result::Sink& sink) { write_json(result, sink); };
}

Writer csv_writer(const result::Result& result, Table wanted) {
  const commands::Definition& command = command_of(result);
  return [&result, table = command.views.table(result, chosen_table(command, wanted))](
             const result::Sink& sink) { write_csv(result, table, sink); };
}

std::string as_text(const Writer& write) {
  std::string text;
  write([&](std::string_view piece) { text += piece; });
  return text;
}

// Only the entry that the pointer leads into is made into JSON.
result::Json value_at(const result::Result& result, const std::string& pointer) {
  using Pointer = result::Json::json_pointer;
  constexpr std::string_view lead = "/results/";
  if (!pointer.starts_with(lead)) return outline_json(result).at(Pointer(pointer));
  std::size_t entry = result.entries.size();
  const char* rest =
      std::from_chars(pointer.data() + lead.size(), pointer.data() + pointer.size(), entry).ptr;
  return entry < result.entries.size() ? entry_json(result, entry).at(Pointer(rest))
                                       : result::Json::object();
}

}  // namespace

const result::Result& Internals::data(const Result& result) {
  if (!result.data_->result.entries.empty()) return result.data_->result;
  throw InputError("only the rank that leads has the result. Use it where `leads` is true.");
}

Result Internals::wrap(result::Result result, std::vector<fs::path> sources) {
  return Result(
      std::make_shared<const Result::Data>(Result::Data{std::move(result), std::move(sources)}));
}

Result Result::from_json(std::string_view text, const std::string& name) {
  return Internals::wrap(result::read_json(text, name, [](std::string_view command) {
    const commands::RegistryRow* row = commands::find_command(command);
    return row == nullptr ? nullptr : row->definition.views.new_entry();
  }));
}

Result Result::from_file(const fs::path& path) {
  return from_json(read_file(path, limits::file_bytes), path.string());
}

std::string Result::json() const { return as_text(json_writer(Internals::data(*this))); }

std::string Result::csv(Table table) const {
  return as_text(csv_writer(Internals::data(*this), table));
}

std::string Result::text() const {
  const result::Result& own = Internals::data(*this);
  return command_of(own).views.text(own);
}

std::optional<double> Result::number(const std::string& pointer) const {
  try {
    const result::Json figure = value_at(Internals::data(*this), pointer);
    return figure.is_null() ? std::nullopt : std::optional(figure.get<double>());
  } catch (const result::Json::exception&) {
    throw InputError(
        fmt::format("the result has no number at \"{}\". Give a JSON Pointer such as "
                    "/results/0/observables/x/mean.",
                    printable(pointer, 200)));
  }
}

Array Result::array(const std::string& name) const {
  return array_of(Internals::data(*this), name);
}

std::vector<std::string> Result::array_names() const {
  return result::array_names(Internals::data(*this));
}

std::uint64_t Result::failed_paths() const {
  return static_cast<std::uint64_t>(Internals::data(*this).failed_paths());
}

bool Result::is_sound() const {
  return std::ranges::all_of(Internals::data(*this).entries,
                             [](const auto& entry) { return entry->is_sound(); });
}

std::vector<Diagnostic> Result::diagnostics() const { return Internals::data(*this).diagnostics; }

std::vector<std::string> Result::warnings() const { return messages_of(diagnostics()); }

void Result::save(const fs::path& path, Table table) const {
  constexpr std::size_t buffered_bytes = std::size_t{1} << 20U;
  const result::Result& own = Internals::data(*this);
  const bool is_csv = require_extension(path, {".json", ".csv"}, data_->sources) == ".csv";
  const Writer write = is_csv ? csv_writer(own, table) : json_writer(own);
  write_file(path, [&](AtomicFile& file) {
    std::string buffer;
    write([&](std::string_view piece) {
      buffer += piece;
      if (buffer.size() >= buffered_bytes) file.write(std::exchange(buffer, {}));
    });
    file.write(buffer);
  });
}

std::string require_extension(const fs::path& path, const std::vector<std::string>& allowed,
                              const std::vector<fs::path>& sources) {
  std::string extension = lowercase(path.extension().string());
  if (std::find(allowed.begin(), allowed.end(), extension) == allowed.end()) {
    const bool is_figure =
        extension == ".png" || extension == ".svg" || extension == ".pdf" || extension == ".html";
    throw InputError(
        {.file = path.string()},
        fmt::format("the name does not say which format to write. End it in {}.{}",
                    listed(allowed, "or"),
                    is_figure ? " For a figure, give that file to \"stiction plot\"." : ""));
  }
  for (const fs::path& source : sources) {
    if (std::error_code absent; fs::equivalent(path, source, absent)) {
      throw InputError({.file = path.string()},
                       "this is the study's own file or one that is read, and it would be lost. "
                       "Choose another name.");
    }
  }
  return extension;
}

void require_savable(const Study& study, Command command, const fs::path& path, Table table) {
  if (!path.empty()) {
    require_extension(path, {".json", ".csv"}, Internals::file(study).sources());
    require_writable(path);
  }
  if (table == Table::Default) return;
  const study::Study checked = checked_study(study, command);
  const commands::Definition& definition = commands::definition_of(command);
  table = chosen_table(definition, table);
  if (definition.driver.require_table != nullptr) definition.driver.require_table(checked, table);
}

}  // namespace stiction
