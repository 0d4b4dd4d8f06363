#include <gtest/gtest.h>

#include <sstream>
#include <string>

#include "support/program.hpp"

namespace stiction::test {
namespace {

TEST(ManPage, NamesEveryCommandAndOption) {
  std::string page = read_file(source_folder() / "docs/stiction.1", 1U << 20U);
  std::erase(page, '\\');
  std::erase(page, '"');
  const Folder folder;
  const std::string help = run_cli(folder, {"--help"}).out;
  std::istringstream lines(help.substr(help.find("\n  run ")));
  int commands = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("  ") || line.starts_with("   ")) continue;
    const std::string command = line.substr(2, line.find(' ', 2) - 2);
    ++commands;
    EXPECT_TRUE(page.find("BI " + command) != std::string::npos ||
                page.find("BR " + command) != std::string::npos ||
                page.find("B " + command) != std::string::npos)
        << command;
    const std::string options = run_cli(folder, {command, "--help"}).out;
    for (std::size_t at = 0; (at = options.find("--", at)) != std::string::npos;) {
      const std::size_t end = options.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", at);
      const std::string option = options.substr(at, end - at);
      EXPECT_NE(page.find(option), std::string::npos) << option << " of " << command;
      at = end;
    }
  }
  EXPECT_GE(commands, 10);
}

}  // namespace
}  // namespace stiction::test
