// A study as JSON, before any of it is understood.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "host/study/field.hpp"
#include "stiction/error.hpp"
#include "stiction/types.hpp"

namespace stiction::study {

class Document {
 public:
  // Takes comments and a byte-order mark. Of a result file it keeps the study. Throws InputError.
  Document(std::string_view text, std::string name);

  // `key` is a parameter's name or a dotted key, which a leading dot marks as no parameter's name.
  // `value` is JSON, or else taken as text.
  void set(const std::string& key, const std::string& value,
           const std::vector<std::string>& study_keys);

  // Gives the input `name` these samples, in place of all that it has but its scale.
  void set_record(const std::string& name, const TimeSeries& record);

  // Those that set_record did not find in the study.
  [[nodiscard]] const std::vector<std::string>& added_inputs() const { return added_inputs_; }

  // About what was left out in reading it.
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

  [[nodiscard]] Field root() const { return {json_, name_, ""}; }

  // Of a result file: where an input's file lay when it was run, and its hash.
  struct Provenance {
    std::string path;
    std::string hash;
  };
  [[nodiscard]] const std::map<std::string, Provenance>& provenances() const {
    return provenances_;
  }

 private:
  void set_path(const std::vector<std::string>& path, nlohmann::json value, const Place& place);
  void set_parameter(const std::string& name, bool has_key, nlohmann::json value,
                     const Place& place);
  void drop_rivals(const std::vector<std::string>& path);
  void drop_from_sweep(const std::string& name);

  std::string name_;
  nlohmann::json json_;
  std::map<std::string, Provenance> provenances_;
  std::vector<Diagnostic> diagnostics_;
  std::vector<std::string> added_inputs_;
};

}  // namespace stiction::study
