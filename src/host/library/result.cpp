#include <fmt/core.h>

#include "host/io/result_csv.hpp"
#include "host/io/result_text.hpp"
#include "host/library/internals.hpp"
#include "host/support/files.hpp"
#include "host/support/text.hpp"

namespace stiction {
namespace fs = std::filesystem;

const io::Json& Internals::json(const Result& result) {
  if (!result.data_->json.is_null()) return result.data_->json;
  throw InputError("only the rank that leads has the result. Use it where `leads` is true.");
}

std::string Result::json() const { return io::to_text(Internals::json(*this)); }

std::string Result::csv(Table table) const { return io::result_csv(Internals::json(*this), table); }

std::string Result::text() const { return io::result_text(Internals::json(*this)); }

std::optional<double> Result::number(const std::string& pointer) const {
  try {
    const io::Json& figure = Internals::json(*this).at(io::Json::json_pointer(pointer));
    return figure.is_null() ? std::nullopt : std::optional(figure.get<double>());
  } catch (const io::Json::exception&) {
    throw InputError(
        fmt::format("the result has no number at \"{}\". Give a JSON Pointer such as "
                    "/results/0/observables/x/mean.",
                    printable(pointer, 200)));
  }
}

std::uint64_t Result::failed_paths() const {
  std::uint64_t failed = 0;
  for (const io::Json& point : Internals::json(*this)["results"]) {
    failed += point.value("failed", std::uint64_t{0});
  }
  return failed;
}

std::vector<std::string> Result::warnings() const { return Internals::json(*this)["warnings"]; }

void Result::save(const fs::path& path, Table table) const {
  write_file(path, require_extension(path, {".json", ".csv"}, data_->sources) == ".csv" ? csv(table)
                                                                                        : json());
}

std::string require_extension(const fs::path& path, const std::vector<std::string>& allowed,
                              const std::vector<fs::path>& sources) {
  std::string extension = lowercase(path.extension().string());
  if (std::find(allowed.begin(), allowed.end(), extension) == allowed.end()) {
    const bool is_figure =
        extension == ".png" || extension == ".svg" || extension == ".pdf" || extension == ".html";
    throw InputError(
        fmt::format("{}: the name does not say which format to write. End it in {}.{}",
                    path.string(), listed(allowed, "or"),
                    is_figure ? " For a figure, give that file to \"stiction plot\"." : ""));
  }
  for (const fs::path& source : sources) {
    if (std::error_code absent; fs::equivalent(path, source, absent)) {
      throw InputError(
          fmt::format("{}: this is the study's own file or one that is read, and it would be lost. "
                      "Choose another name.",
                      path.string()));
    }
  }
  return extension;
}

void require_savable(const Study& study, Command command, const fs::path& path, Table table) {
  if (!path.empty()) {
    require_extension(path, {".json", ".csv"}, Internals::sources(study));
    require_writable(path);
  }
  if (table == Table::Default) return;
  io::Contents contents{name_of(command)};
  for (const model::Variant& variant : checked_study(study, command).variants) {
    contents.has_series = contents.has_series || variant.timing.outputs.intervals > 0;
    for (const model::Observable& observable : variant.model.observables) {
      contents.has_histogram = contents.has_histogram || !observable.histogram_edges.empty();
    }
  }
  io::require_table(contents, table);
}

}  // namespace stiction
