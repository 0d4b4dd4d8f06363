// Every file in examples/ is listed, is printed as it stands, and runs by the command that it
// names.
#include <algorithm>
#include <sstream>

#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

Words example_names() {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "examples")) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string as_test_name(const ::testing::TestParamInfo<std::string>& example) {
  std::string name = example.param;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

// The second line of an example reads "// stiction COMMAND ...".
std::string command_of(const std::string& text) {
  std::istringstream line(text.substr(text.find('\n')));
  std::string slashes;
  std::string program;
  std::string command;
  line >> slashes >> program >> command;
  return slashes == "//" && program == "stiction" ? command : "";
}

class Example : public ::testing::TestWithParam<std::string> {};

TEST_P(Example, IsListedPrintedAndRunsWithNoWarningButItsOwn) {
  const Folder folder;
  const std::filesystem::path file = source_folder() / "examples" / (GetParam() + ".json");
  const std::string text = read_file(file, 1'000'000);
  EXPECT_TRUE(mentions(run_cli(folder, {"example"}).out, {"\n" + GetParam() + " "}));
  EXPECT_EQ(run_cli(folder, {"example", GetParam()}).out, text);

  ASSERT_NE(command_of(text), "");
  const char* backend = test_options().backend == Backend::Cuda ? "cuda" : "cpu";
  const Outcome outcome = run_cli(folder, {command_of(text), file, "--paths", "256", "--backend",
                                           backend, "--json", with_audit});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const bool is_meant_to_warn = text.substr(0, text.find('\n')).find("warns") != std::string::npos;
  // With so few paths, one can stand out.
  if (text.find("heavy-tailed") == std::string::npos) {
    EXPECT_EQ(outcome.err.empty(), !is_meant_to_warn) << outcome.err;
  }
  if (command_of(text) == "estimate" || command_of(text) == "rare") {
    EXPECT_EQ(json_at(outcome.out, "/results/0/reached"), "true");
  } else {
    EXPECT_EQ(json_at(outcome.out, "/results/0/paths"), "256");
  }
}

INSTANTIATE_TEST_SUITE_P(All, Example, ::testing::ValuesIn(example_names()), as_test_name);

}  // namespace
}  // namespace stiction::test
