// The JSON Schema of study files agrees with the examples, and with the program.
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

#include "host/support/process.hpp"
#include "support/program.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

fs::path schema_file() { return source_folder() / "docs/study.schema.json"; }

json read_json(const fs::path& file) {
  return json::parse(read_file(file, 1U << 20U), nullptr, true, true);
}

// One line for each fault, which begins with the study's name. The validator takes no comments.
std::string faults(const std::vector<std::pair<std::string, json>>& studies) {
  const Folder folder;
  Words command{"jsonschema", "--error-format",
                "{file_name}: {error.json_path}: {error.message}\n"};
  for (const auto& [name, study] : studies) {
    folder.write(name, study.dump());
    command.insert(command.end(), {"--instance", folder / name});
  }
  command.push_back(schema_file());
  const auto finished = run_program(command);
  if (!finished) return "install python3-jsonschema";
  return finished->succeeded ? "" : finished->output;
}

json changed(const std::string& patch) {
  json study = json::parse(sound_study);
  study.merge_patch(json::parse(patch));
  return study;
}

TEST(Schema, AcceptsEveryExample) {
  std::vector<std::pair<std::string, json>> studies;
  for (const char* folder : {"examples", "tests/backend/studies"}) {
    for (const auto& entry : fs::directory_iterator(source_folder() / folder)) {
      const fs::path& file = entry.path();
      if (file.extension() != ".json") continue;
      studies.emplace_back(std::to_string(studies.size()) + file.filename().string(),
                           read_json(file));
    }
  }
  for (const std::string times : {R"("t": [0, 1])", R"("dt": 1)"}) {
    studies.emplace_back(
        std::to_string(studies.size()) + "samples.json",
        changed(R"({"model": {"inputs": {"a": {"values": [1, 2], )" + times + "}}}}"));
  }
  ASSERT_GT(studies.size(), 17U);
  EXPECT_EQ(faults(studies), "");
}

TEST(Schema, RefusesWhatTheProgramRefuses) {
  std::vector<std::pair<std::string, json>> studies;
  Words names;
  for (const char* patch : {
           R"json({"path": 10})json",
           R"json({"time": null})json",
           R"json({"paths": 0})json",
           R"json({"scheme": "rk5"})json",
           R"json({"model": {"potential": "x^2"}})json",
           R"json({"model": {"laws": [{"law": "box", "on": "v", "threshold": 1}]}})json",
           R"json({"model": {"inputs": {"a": {"filter": "band-pass", "file": "a.AT2"}}}})json",
           R"json({"model": {"inputs": {"a": {"values": [1, 2]}}}})json",
           R"json({"model": {"inputs": {"a": {"values": [1, 2], "dt": 1, "t": [0, 1]}}}})json",
           R"json({"model": {"inputs": {"a": {"values": [1, 2], "dt": 1, "file": "a.AT2"}}}})json",
           R"json({"observe": {"peak": {"max": "x", "min": "x"}}})json",
           R"json({"sweep": {"k": {"from": 1, "to": 2}}})json",
       }) {
    EXPECT_THROW(check(Study::from_json(changed(patch).dump())), InputError) << patch;
    names.push_back("study" + std::to_string(names.size()) + ".json");
    studies.emplace_back(names.back(), changed(patch));
  }
  EXPECT_TRUE(mentions(faults(studies), names));
}

// Given a word that is like none it knows, the program lists them all.
Words choices_in(const json& study) {
  std::string message;
  try {
    check(Study::from_json(study.dump()));
  } catch (const InputError& error) {
    message = error.what();
  }
  const std::string lead = "Choose from ";
  const std::size_t found = message.find(lead);
  if (found == std::string::npos) return {"no choices in: " + message};
  std::istringstream list(
      message.substr(found + lead.size(), message.find('.', found) - found - lead.size()));
  Words words;
  for (std::string word; list >> word;) {
    if (word != "and") words.push_back(word.substr(0, word.find(',')));
  }
  return words;
}

TEST(Schema, KnowsEveryKeyAndChoiceOfTheProgram) {
  const json schema = read_json(schema_file());
  const json& parts = schema["definitions"];
  const auto has_keys = [](const json& part, const json& study) {
    for (const std::string& key : choices_in(study)) {
      EXPECT_TRUE(part["properties"].contains(key)) << key << " in " << study;
    }
  };
  has_keys(schema, changed(R"json({"zzzzzz": 1})json"));
  for (const char* key : {"time", "converge", "estimate", "spectrum"}) {
    json study = changed("{}");
    study[key]["zzzzzz"] = 1;
    has_keys(parts[key], study);
  }
  has_keys(parts["tracked"], changed(R"json({"observe": {"a": {"max": "x", "zzzzzz": 1}}})json"));
  has_keys(parts["record"],
           changed(R"json({"model": {"inputs": {"a": {"file": "a", "zzzzzz": 1}}}})json"));
  has_keys(parts["samples"],
           changed(R"json({"model": {"inputs": {"a": {"values": [], "zzzzzz": 1}}}})json"));
  has_keys(
      parts["filter"],
      changed(
          R"json({"model": {"inputs": {"a": {"filter": "clough-penzien", "zzzzzz": 1}}}})json"));

  json pounding = json::parse(example("pounding"), nullptr, true, true);
  pounding["model"]["contacts"][0]["zzzzzz"] = 1;
  has_keys(parts["contact"], pounding);

  json study = changed(R"json({"model": {"laws": [{"law": "zzzzzz"}]}})json");
  for (const std::string& law : choices_in(study)) {
    study["model"]["laws"] = {{{"law", law}, {"on", "v"}, {"zzzzzz", 1}}};
    has_keys(parts.at(law), study);
  }
  study["model"] = {{"type", "zzzzzz"}};
  for (const std::string& type : choices_in(study)) {
    study["model"] = {{"type", type}, {"zzzzzz", 1}};
    has_keys(parts.at(type), study);
  }
  for (const char* name : {"dry-friction", "double-well", "sphere-walk", "dipolar-bodies"}) {
    study = json::parse(example(name), nullptr, true, true);
    study["scheme"] = "zzzzzz";
    for (const std::string& scheme : choices_in(study)) {
      EXPECT_TRUE(mentions(parts["scheme_name"].dump(), {'"' + scheme + '"'}));
    }
  }
}

}  // namespace
}  // namespace stiction::test
