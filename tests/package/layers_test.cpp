// Includes point one way, as docs/development/architecture.md orders the folders.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "support/checks.hpp"
#include "support/program.hpp"

namespace stiction::test {
namespace {

namespace fs = std::filesystem;

// From the lowest up. The public header stands between the library and the command line.
const Words layers{
    "kernels/",      "stiction/error.hpp", "stiction/types.hpp", "host/support/",
    "host/expr/",    "host/model/",        "host/schemes/",      "host/checks/",
    "host/records/", "host/study/",        "host/codegen/",      "host/jit/",
    "host/backend/", "host/stats/",        "host/runtime/",      "host/result/",
    "host/plot/",    "host/identify/",     "host/commands/",     "stiction/stiction.hpp",
    "host/api/",     "host/cli/"};

std::string layer_of(const std::string& file) {
  const auto holds = [&](const std::string& layer) { return file.starts_with(layer); };
  const auto found = std::find_if(layers.begin(), layers.end(), holds);
  return found == layers.end() ? "" : *found;
}

bool may_include(const std::string& own, const std::string& other) {
  if (own == "kernels/") return other == own;
  if (own == "host/checks/" && other == "host/schemes/") return false;
  if (own == "host/cli/") return other == own || other.starts_with("stiction/");
  return std::find(layers.begin(), layers.end(), other) <=
         std::find(layers.begin(), layers.end(), own);
}

TEST(Layers, IncludeOnlyThoseBelow) {
  const fs::path sources = source_folder() / "src";
  const std::string lead = "#include \"";
  int includes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(sources)) {
    if (!entry.is_regular_file()) continue;
    const std::string own = layer_of(entry.path().lexically_relative(sources));
    ASSERT_NE(own, "") << entry.path();
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      const std::string other = line.starts_with(lead) ? layer_of(line.substr(lead.size())) : "";
      if (other.empty()) continue;
      EXPECT_TRUE(may_include(own, other)) << entry.path() << ": " << line;
      ++includes;
    }
  }
  EXPECT_GT(includes, 500);
}

// Adds what `file` includes of our own sources, however indirectly.
void add_includes(const std::string& file, std::set<std::string>& all) {
  std::ifstream text(source_folder() / "src" / file);
  for (std::string line; std::getline(text, line);) {
    if (!line.starts_with("#include ")) continue;
    const std::string other = line.substr(10, line.find_first_of("\">", 10) - 10);
    if (all.insert(other).second) add_includes(other, all);
  }
}

TEST(Layers, OfTheModelKnowNoJson) {
  const fs::path sources = source_folder() / "src";
  for (const char* folder : {"expr", "model", "schemes", "checks", "codegen"}) {
    std::set<std::string> all;
    for (const auto& entry : fs::recursive_directory_iterator(sources / "host" / folder)) {
      if (entry.is_regular_file()) add_includes(entry.path().lexically_relative(sources), all);
    }
    EXPECT_TRUE(all.contains("host/expr/graph.hpp")) << folder;
    for (const std::string& file : all) {
      EXPECT_FALSE(file.starts_with("nlohmann/") || file.starts_with("host/study/"))
          << folder << " includes " << file;
    }
  }
}

}  // namespace
}  // namespace stiction::test
