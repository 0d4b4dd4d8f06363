#include "host/commands/shared/study_file.hpp"

#include <fmt/core.h>

#include <map>

#include "host/commands/registry.hpp"
#include "host/expr/signal.hpp"
#include "host/records/record.hpp"
#include "host/study/added_inputs.hpp"
#include "host/support/files.hpp"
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

study::LoadedRecord load_record(const study::Document& document, const fs::path& study_file,
                                const std::string& file, const std::string& column,
                                records::Record& label) {
  const fs::path path = locate(document, study_file, file);
  records::Record record = records::read_record(path, column);
  if (const auto earlier = document.provenances().find(file);
      earlier != document.provenances().end() && earlier->second.hash != record.hash) {
    throw InputError(
        fmt::format("{} has changed since this result was made: its hash differs. Put the earlier "
                    "file back, or run the study itself.",
                    path.string()));
  }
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
          path.lexically_normal().string(), record.hash, record.diagnostics, record.is_in_g};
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
  std::map<std::pair<std::string, std::string>, Loaded> loaded;
  study::Study study =
      study::read_study(document.root(), reading, sections(),
                        [&](const std::string& file, const std::string& column) {
                          Loaded& own = loaded[{file, column}];
                          if (!own.record.signal)
                            own.record = load_record(document, path, file, column, own.label);
                          return own.record;
                        });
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
  const auto described = document.root().find("model");
  const auto inputs = described ? described->find("inputs") : std::nullopt;
  if (!inputs) return files;
  for (const std::string& name : inputs->keys()) {
    const auto named = inputs->at(name).find("file");
    for (const study::Field& file : named ? named->one_or_more() : std::vector<study::Field>()) {
      files.push_back(locate(document, path, file.text()));
    }
  }
  return files;
}

// The study has not been checked, so any part of it may have the wrong type.
nlohmann::json StudyFile::standing_alone() const {
  nlohmann::json whole = document.root().json();
  const nlohmann::json::json_pointer inputs("/model/inputs");
  const bool is_plain_text = path.empty() && document.provenances().empty();
  if (is_plain_text || !whole.contains(inputs)) return whole;
  for (nlohmann::json& input : whole[inputs]) {
    if (!input.contains("file")) continue;
    // A lone name iterates as a list of one.
    for (nlohmann::json& file : input["file"]) {
      if (file.is_string()) file = locate(document, path, file.get<std::string>()).string();
    }
  }
  return whole;
}

}  // namespace stiction::commands
