#include <gtest/gtest.h>

#include <set>
#include <sstream>
#include <string>

#include "support/program.hpp"

namespace stiction::test {
namespace {

std::set<std::string> flags_in(const std::string& text) {
  std::set<std::string> flags;
  for (std::size_t at = 0; (at = text.find("--", at)) != std::string::npos;) {
    const std::size_t end = text.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", at);
    flags.insert(text.substr(at, end - at));
    at = end;
  }
  return flags;
}

TEST(ManPage, IsSearchedForWholeFlags) {
  EXPECT_EQ(flags_in("--table, --threads N and --x-label"),
            (std::set<std::string>{"--table", "--threads", "--x-label"}));
}

TEST(ManPage, NamesEveryCommandAndOption) {
  std::string page = read_file(source_folder() / "docs/stiction.1", 1U << 20U);
  std::erase(page, '\\');
  std::erase(page, '"');
  const std::set<std::string> documented = flags_in(page);
  // An entry's first word follows .TP and a macro for its font.
  std::set<std::string> entries;
  std::istringstream page_words(page);
  for (std::string word, font; page_words >> word;) {
    if (word == ".TP" && page_words >> font >> word) entries.insert(word);
  }
  const Folder folder;
  const std::string help = run_cli(folder, {"--help"}).out;
  std::istringstream lines(help.substr(help.find("\n  run ")));
  int commands = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("  ") || line.starts_with("   ")) continue;
    const std::string command = line.substr(2, line.find(' ', 2) - 2);
    ++commands;
    EXPECT_TRUE(entries.contains(command)) << command;
    for (const std::string& flag : flags_in(run_cli(folder, {command, "--help"}).out)) {
      EXPECT_TRUE(documented.contains(flag)) << flag << " of " << command;
    }
  }
  EXPECT_GE(commands, 10);
}

}  // namespace
}  // namespace stiction::test
