#include "support/studies.hpp"

#include <limits>
#include <nlohmann/json.hpp>

#include "host/support/files.hpp"
#include "support/program.hpp"

namespace stiction::test {

Options test_options() {
  return {.backend = environment("STICTION_TEST_BACKEND") == "cuda" ? Backend::Cuda : Backend::Cpu,
          .audit = false};
}

Study make_study(std::string_view json, const Settings& settings) {
  Study study = Study::from_json(json, "study.json");
  for (const auto& [key, value] : settings) study.set(key, value);
  return study;
}

Result run_study(std::string_view json, const Settings& settings) {
  return run(make_study(json, settings), test_options());
}

Result audit_study(std::string_view json, const Settings& settings) {
  Options options = test_options();
  options.audit = true;
  return run(make_study(json, settings), options);
}

Result converge_study(std::string_view json, const Settings& settings) {
  return converge(make_study(json, settings), test_options());
}

Csv saved_paths(std::string_view json, std::size_t count, const Settings& settings) {
  const Folder folder;
  save_paths(make_study(json, settings), count, folder / "paths.csv", test_options());
  return Csv(folder.read("paths.csv"));
}

double figure(const Result& result, const std::string& pointer, std::size_t point) {
  return result.number("/results/" + std::to_string(point) + "/" + pointer)
      .value_or(std::numeric_limits<double>::quiet_NaN());
}

double observed(const Result& result, const std::string& pointer, std::size_t point) {
  return figure(result, "observables/" + pointer, point);
}

Verdict has_mean(const Result& result, const std::string& name, double expected,
                 std::size_t point) {
  return within_errors(observed(result, name + "/mean", point), expected,
                       observed(result, name + "/stderr", point))
         << " for " << name;
}

std::string json_at(std::string_view document, const std::string& pointer) {
  return nlohmann::json::parse(document).at(nlohmann::json::json_pointer(pointer)).dump();
}

}  // namespace stiction::test
