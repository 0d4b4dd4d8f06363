#include "backend/identity.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <stdexcept>

#include "host/backend/cpu.hpp"
#include "host/support/hash.hpp"
#include "support/engines.hpp"
#include "support/program.hpp"

namespace stiction::test {
namespace fs = std::filesystem;
namespace {

fs::path studies_folder() { return source_folder() / "tests/backend/studies"; }
fs::path hashes_file() { return source_folder() / "tests/backend/hashes.txt"; }

std::map<std::string, std::string> recorded_hashes() {
  std::map<std::string, std::string> hashes;
  std::ifstream file(hashes_file());
  for (std::string hash, name; file >> hash >> name;) hashes[name] = hash;
  return hashes;
}

}  // namespace

std::vector<std::string> identity_studies() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(studies_folder())) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string identity_study_text(const std::string& name) {
  return read_file(studies_folder() / (name + ".json"), std::size_t{1} << 20U);
}

Command command_of(const std::string& study_text) {
  for (const Command command : study_commands()) {
    if (study_text.starts_with("// " + std::string(command_name(command))) ||
        study_text.find("\n// stiction " + std::string(command_name(command))) !=
            std::string::npos) {
      return command;
    }
  }
  throw std::runtime_error("no comment in this study names its command");
}

std::string results_of(const std::string& name, const backend::Backend& backend,
                       Division division) {
  const Command command = command_of(identity_study_text(name));
  const Study study = Study::from_file(studies_folder() / (name + ".json"));
  jit::Cache cache{Diagnostics()};
  const runtime::Engine engine(backend, cache,
                               {.largest_batch = division.batch, .longest_span = division.span});
  // Few enough for the emulator.
  constexpr std::uint64_t pilot_paths = 24;
  return result::Json::parse(perform_on(engine, command, study, {}, pilot_paths).json())
      .at("results")
      .dump();
}

std::string plain_results_of(const std::string& name) {
  return results_of(name, *backend::make_cpu_backend(1, jit::chosen_cpu_target()));
}

::testing::AssertionResult same_results(const std::string& expected, const std::string& actual) {
  if (expected == actual) return ::testing::AssertionSuccess();
  constexpr std::size_t before = 160;
  const auto place = static_cast<std::size_t>(
      std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first -
      expected.begin());
  const std::size_t from = place - std::min(place, before);
  return ::testing::AssertionFailure()
         << "the results differ at byte " << place << "\nexpected: " << expected.substr(from, 200)
         << "\nactual:   " << actual.substr(from, 200);
}

::testing::AssertionResult has_recorded_hash(const std::string& name, const std::string& results) {
  const std::string recorded = recorded_hashes()[name];
  return ::testing::AssertionResult(recorded == content_hash(results))
         << "the results of " << name << " have the hash " << content_hash(results)
         << ", and hashes.txt has " << (recorded.empty() ? "none" : recorded)
         << ". tests/backend/identity.hpp says how to record a new one.";
}

void record_hash(const std::string& name, const std::string& results) {
  std::map<std::string, std::string> hashes = recorded_hashes();
  hashes[name] = content_hash(results);
  std::string text;
  for (const std::string& study : identity_studies()) {
    if (hashes.contains(study)) text += hashes[study] + "  " + study + "\n";
  }
  write_file(hashes_file(), text);
}

std::vector<std::string> kernel_sources(const std::string& study_text, Command command) {
  const Study study = Study::from_json(study_text);
  std::vector<std::string> sources;
  for (const backend::Job& job : planned_jobs(study, command)) {
    if (std::find(sources.begin(), sources.end(), job.source) == sources.end()) {
      sources.push_back(job.source);
    }
  }
  return sources;
}

std::string case_name(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::replace_if(
      name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; },
      '_');
  return name;
}

}  // namespace stiction::test
