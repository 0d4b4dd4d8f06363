#include "host/commands/shared/study_file.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "host/commands/registry.hpp"
#include "host/expr/signal.hpp"
#include "host/records/record.hpp"
#include "host/study/added_inputs.hpp"
#include "host/support/files.hpp"
#include "host/support/hash.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

namespace fs = std::filesystem;

// A result that was saved away from its study finds its records where they lay.
fs::path locate(const study::Document& document, const fs::path& study_file,
                const std::string& file) {
  fs::path beside = (study_file.empty() ? fs::current_path() : study_file.parent_path()) / file;
  const auto earlier = document.provenances().find(file);
  std::error_code absent;
  return earlier == document.provenances().end() || fs::exists(beside, absent)
             ? beside
             : fs::path(earlier->second.path);
}

void require_unchanged(const study::Document& document, const std::string& file,
                       const fs::path& path, const std::string& hash) {
  const auto earlier = document.provenances().find(file);
  if (earlier == document.provenances().end() || earlier->second.hash == hash) return;
  throw InputError(
      fmt::format("{} has changed since this result was made: its hash differs. Put the earlier "
                  "file back, or run the study itself.",
                  path.string()));
}

study::LoadedMatrix load_matrix(const study::Document& document, const fs::path& study_file,
                                const std::string& file) {
  const fs::path path = locate(document, study_file, file);
  const std::string bytes = read_file(path, limits::matrix_bytes);
  const std::string hash = content_hash(bytes);
  require_unchanged(document, file, path, hash);
  return {
      std::make_shared<const records::SquareMatrix>(records::parse_matrix(bytes, path.string())),
      path.lexically_normal().string(), hash};
}

// Calls `visit` on each name of a record's or a matrix's file. The study has not been checked, so
// any part of it may have the wrong type.
template <class Json, class Visit>
void each_file_name(Json& value, bool may_name_file, const Visit& visit) {
  static const std::set<std::string> matrices{"mass", "damping", "stiffness", "metric",
                                              "reflection"};
  if (!value.is_structured()) return;
  if (may_name_file && value.contains("file")) {
    // A lone name iterates as a list of one.
    for (Json& file : value["file"]) {
      if (file.is_string()) visit(file);
    }
    return;
  }
  for (auto part = value.begin(); part != value.end(); ++part) {
    const std::string key = value.is_object() ? part.key() : "";
    if (key != "inputs") each_file_name(*part, matrices.contains(key), visit);
    if (key != "inputs" || !part->is_object()) continue;
    for (Json& input : *part) each_file_name(input, true, visit);
  }
}

study::LoadedRecord load_record(const study::Document& document, const fs::path& study_file,
                                const std::string& file, const records::Selection& selection,
                                records::Record& label) {
  const fs::path path = locate(document, study_file, file);
  records::Record record = records::read_record(path, selection);
  require_unchanged(document, file, path, record.hash);
  if (!record.may_be_acceleration()) {
    record.diagnostics.push_back(
        {"record-quantity",
         fmt::format("{} holds {}, not accelerations. Check that the model expects that.",
                     path.string(),
                     record.quantity == records::Record::Quantity::Velocity ? "velocities"
                                                                            : "displacements")});
  }
  label.quantity = record.quantity;
  label.quantity_line = record.quantity_line;
  return {std::make_shared<const expr::Signal>(std::move(record.times), std::move(record.values)),
          path.lexically_normal().string(), record.hash, record.diagnostics, record.unit};
}

bool drives(const expr::Signal* signal, const study::Study& study) {
  for (const model::Variant& variant : study.variants) {
    for (const expr::Expr node : expr::postorder(variant.model.dynamics.drift)) {
      if (node.op() != expr::Op::Record) continue;
      const auto number = static_cast<std::size_t>(node.operand(1).value());
      if (variant.model.graph->signals()[number].get() == signal) return true;
    }
  }
  return false;
}

}  // namespace

StudyFile StudyFile::open(const fs::path& path) {
  if (path == "-") return {{read_standard_input(limits::file_bytes), standard_input_name}};
  if (const std::string kind = lowercase(path.extension().string());
      kind == ".at2" || kind == ".csv") {
    throw InputError(
        {.file = path.string()},
        R"(this is a record or a table, and a study is JSON. Give it to "stiction spectrum", or name it in a study's "inputs".)");
  }
  return {{read_file(path, limits::file_bytes), path.string()}, fs::absolute(path)};
}

study::Study StudyFile::read(const study::Reading& reading) const {
  require_added_inputs_used(document, reading);
  struct Loaded {
    study::LoadedRecord record;
    records::Record label;  // what the file says of itself, without its samples
  };
  std::map<std::pair<std::string, records::Selection>, Loaded> loaded;
  std::map<std::string, study::LoadedMatrix> matrices;
  const auto record = [&](const std::string& file, const records::Selection& selection) {
    Loaded& own = loaded[{file, selection}];
    if (!own.record.signal) own.record = load_record(document, path, file, selection, own.label);
    return own.record;
  };
  const auto matrix = [&](const std::string& file) {
    study::LoadedMatrix& own = matrices[file];
    if (!own.matrix) own = load_matrix(document, path, file);
    return own;
  };
  study::Study study = study::read_study(document.root(), reading, sections(), {record, matrix});
  for (const auto& [name, own] : loaded) {
    if (reading.needs_accelerations && !own.label.may_be_acceleration() &&
        drives(own.record.signal.get(), study)) {
      records::require_acceleration(own.label, own.record.path);
    }
  }
  study.diagnostics.add_all(document.diagnostics());
  return study;
}

std::vector<fs::path> StudyFile::sources() const {
  std::vector<fs::path> files{path};
  each_file_name(document.root().json(), false, [&](const nlohmann::json& file) {
    files.push_back(locate(document, path, file.get<std::string>()));
  });
  return files;
}

nlohmann::json StudyFile::standing_alone() const {
  nlohmann::json whole = document.root().json();
  if (path.empty() && document.provenances().empty()) return whole;
  each_file_name(whole, false, [&](nlohmann::json& file) {
    file = locate(document, path, file.get<std::string>()).string();
  });
  return whole;
}

}  // namespace stiction::commands
