#include <fmt/core.h>

#include "host/ensemble/plan.hpp"
#include "host/expr/signal.hpp"
#include "host/io/description.hpp"
#include "host/io/records/record.hpp"
#include "host/library/internals.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;

// A result that was saved away from its study finds its records where they lay.
fs::path locate(const model::Document& document, const fs::path& study_file,
                const std::string& file) {
  fs::path beside = (study_file.empty() ? fs::current_path() : study_file.parent_path()) / file;
  const auto earlier = document.provenances().find(file);
  std::error_code absent;
  return earlier == document.provenances().end() || fs::exists(beside, absent)
             ? beside
             : fs::path(earlier->second.path);
}

model::LoadedRecord load_record(const model::Document& document, const fs::path& study_file,
                                const std::string& file, const std::string& column,
                                io::Record& label) {
  const fs::path path = locate(document, study_file, file);
  io::Record record = io::read_record(path, column);
  if (const auto earlier = document.provenances().find(file);
      earlier != document.provenances().end() && earlier->second.hash != record.hash) {
    throw InputError(
        fmt::format("{} has changed since this result was made: its hash differs. Put the earlier "
                    "file back, or run the study itself.",
                    path.string()));
  }
  if (!record.may_be_acceleration()) {
    record.warnings.push_back(fmt::format(
        "{} holds {}, not accelerations. Check that the model expects that.", path.string(),
        record.quantity == io::Record::Quantity::Velocity ? "velocities" : "displacements"));
  }
  label.quantity = record.quantity;
  label.quantity_line = record.quantity_line;
  return {std::make_shared<const expr::Signal>(std::move(record.times), std::move(record.values)),
          path.lexically_normal().string(), record.hash, record.warnings, record.is_in_g};
}

// The oscillator's "ground" is all of the study that a spectrum reads.
bool is_ground(const model::Study& study, const expr::Signal* signal) {
  for (const model::Variant& variant : study.variants) {
    for (const expr::Expr node : expr::postorder(variant.model.stepper.routines[0].outputs)) {
      if (node.op() != expr::Op::Record) continue;
      const auto number = static_cast<std::size_t>(node.operand(1).value());
      if (variant.model.graph->signals()[number].get() == signal) return true;
    }
  }
  return false;
}

model::Study read_for(const Study& study, model::Purpose purpose) {
  const auto& data = Internals::data(study);
  struct Loaded {
    model::LoadedRecord record;
    io::Record label;  // what the file says of itself, without its samples
  };
  std::map<std::pair<std::string, std::string>, Loaded> loaded;
  model::Study read = model::read_study(
      data.document.root(), purpose, [&](const std::string& file, const std::string& column) {
        Loaded& own = loaded[{file, column}];
        if (!own.record.signal) {
          own.record = load_record(data.document, data.file, file, column, own.label);
        }
        return own.record;
      });
  for (const auto& [name, own] : loaded) {
    if (purpose == model::Purpose::Spectrum && !own.label.may_be_acceleration() &&
        is_ground(read, own.record.signal.get())) {
      io::require_acceleration(own.label, own.record.path);
    }
  }
  return read;
}

}  // namespace

Study Study::from_file(const std::filesystem::path& path) {
  if (const std::string kind = lowercase(path.extension().string());
      kind == ".at2" || kind == ".csv") {
    throw InputError(
        path.string() +
        R"(: this is a record or a table, and a study is JSON. Give it to "stiction spectrum", or name it in a study's "inputs".)");
  }
  return Study(std::make_shared<const Data>(
      Data{{read_file(path, limits::file_bytes), path.string()}, std::filesystem::absolute(path)}));
}

Study Study::from_json(std::string_view text, const std::string& name) {
  return Study(std::make_shared<const Data>(Data{{text, name}, {}}));
}

Study& Study::set(const std::string& key, const std::string& value) {
  Data changed = *data_;
  changed.document.set(key, value);
  data_ = std::make_shared<const Data>(std::move(changed));
  return *this;
}

std::vector<std::filesystem::path> Internals::sources(const Study& study) {
  const Study::Data& own = *study.data_;
  std::vector<fs::path> files{own.file};
  const auto described = own.document.root().find("model");
  const auto inputs = described ? described->find("inputs") : std::nullopt;
  for (const std::string& name : inputs ? inputs->keys() : std::vector<std::string>()) {
    const auto named = inputs->at(name).find("file");
    for (const model::Field& file : named ? named->one_or_more() : std::vector<model::Field>()) {
      files.push_back(locate(own.document, own.file, file.text()));
    }
  }
  return files;
}

model::Study checked_study(const Study& study, Command command) {
  return read_for(study, purpose_of(command));
}

Report check(const Study& study, const Options& options) {
  model::Study checked = read_for(study, model::Purpose::Check);
  // Planning finds what is past the limits on size.
  ensemble::plan(checked, model::Purpose::Run);
  if (checked.variants[0].convergence) ensemble::plan(checked, model::Purpose::Converge);
  if (checked.source.find("sensitivities")) {
    const model::Study with_slopes = read_for(study, model::Purpose::Run);
    ensemble::plan(with_slopes, model::Purpose::Run);
    for (const std::string& warning : with_slopes.warnings) model::add_warning(checked, warning);
  }
  Warnings warnings(options);
  for (const std::string& warning : checked.warnings) warnings.add(warning);
  return io::describe(checked, version());
}

}  // namespace stiction
