#include "docs/page.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "support/program.hpp"

namespace stiction::test {
namespace {

// As GitHub makes it, for a heading in ASCII.
std::string anchor_of(const std::string& heading) {
  std::string anchor;
  for (const char c : heading.substr(heading.find(' ') + 1)) {
    const auto letter = static_cast<unsigned char>(c);
    if (c == ' ') anchor += '-';
    if (std::isalnum(letter) != 0 || c == '-' || c == '_') {
      anchor += static_cast<char>(std::tolower(letter));
    }
  }
  return anchor;
}

// Removes each piece between `open` and `close` from the text, and returns them.
std::vector<std::string> take_between(std::string& text, const std::string& open, char close) {
  std::vector<std::string> pieces;
  for (std::size_t at = 0; (at = text.find(open, at)) != std::string::npos;) {
    const std::size_t end = text.find(close, at + open.size());
    if (end == std::string::npos) break;
    pieces.push_back(text.substr(at + open.size(), end - at - open.size()));
    text.erase(at, end + 1 - at);
  }
  return pieces;
}

}  // namespace

std::vector<std::string> page_names() {
  const std::filesystem::path top = source_folder();
  std::vector<std::string> names{"README.md"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(top / "docs")) {
    if (entry.path().extension() == ".md") names.push_back(entry.path().lexically_relative(top));
  }
  std::sort(names.begin(), names.end());
  return names;
}

Page read_page(const std::filesystem::path& file) {
  Page page;
  std::string prose;
  bool in_block = false;
  std::istringstream lines(read_file(file, 1'000'000));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_block = !in_block;
      if (in_block) page.blocks.push_back({line.substr(3)});
    } else if (in_block) {
      for (std::string next; line.ends_with('\\') && std::getline(lines, next); line += next) {
        line.pop_back();
      }
      page.blocks.back().lines.push_back(line);
    } else {
      if (line.starts_with('#')) page.anchors.insert(anchor_of(line));
      prose += line + ' ';
    }
  }
  page.code_spans = take_between(prose, "`", '`');
  page.links = take_between(prose, "](", ')');
  return page;
}

}  // namespace stiction::test
