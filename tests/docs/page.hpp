// The parts of a Markdown page that the manual's tests try.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace stiction::test {

struct CodeBlock {
  std::string language;
  std::vector<std::string> lines = {};  // one that ends in a backslash is joined with the next
};

struct Page {
  std::vector<CodeBlock> blocks;
  std::vector<std::string> code_spans;
  std::vector<std::string> links;
  std::set<std::string> anchors;
};

// README.md and all the pages below docs/, from the top of the source folder.
std::vector<std::string> page_names();

Page read_page(const std::filesystem::path& file);

}  // namespace stiction::test
