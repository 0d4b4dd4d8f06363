// The manual's commands run, its studies are valid and its links lead somewhere. No shell is
// involved, and no program but stiction. docs/development/architecture.md has the convention for
// the blocks.
#include <gtest/gtest.h>
#include <wordexp.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <string>
#include <vector>

#include "docs/page.hpp"
#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

namespace fs = std::filesystem;

struct Call {
  std::string line;
  Words arguments = {};
  std::string redirected_to = {};
  Words shown = {};  // the lines of output below it
};

// As a shell splits them. A script's variables all stand for 0.
Words words_of(std::string text) {
  for (std::size_t at = 0; (at = text.find('$', at)) != std::string::npos;) {
    std::size_t end = at + 1;
    while (std::isalpha(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_') ++end;
    text.replace(at, end - at, "0");
  }
  wordexp_t found{};
  if (::wordexp(text.c_str(), &found, WRDE_NOCMD) != 0) {
    ADD_FAILURE() << "not a plain command: " << text;
    return {};
  }
  Words words(found.we_wordv, found.we_wordv + found.we_wordc);
  ::wordfree(&found);
  return words;
}

// The line holds "stiction ", perhaps after a launcher.
Call call_in(const std::string& line) {
  Call call{line};
  std::string rest = line.substr(line.find("stiction ") + 9);
  rest = rest.substr(0, rest.find(" #"));
  if (const std::size_t arrow = rest.rfind(" > ");
      arrow != std::string::npos && rest.find('\'', arrow) == std::string::npos) {
    call.redirected_to = words_of(rest.substr(arrow + 3)).at(0);
    rest.resize(arrow);
  }
  call.arguments = words_of(rest);
  return call;
}

bool has(const Words& words, const std::string& word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string single_spaced(const std::string& text) {
  std::string spaced;
  for (const char c : text) {
    if (c != ' ' || !spaced.ends_with(' ')) spaced += c;
  }
  return spaced;
}

// Follows one page, in a folder of its own.
class Reader {
 public:
  Reader() {
    fs::copy(source_folder() / "examples", folder_.path() / "examples");
    folder_.write("study.json", example("coulomb-oscillator"));
  }

  void try_block(const CodeBlock& block) {
    if (block.language == "sh" || block.language == "console") try_commands(block);
    if (block.language == "json" || block.language == "jsonc") try_study(block.lines);
  }

  // In an empty folder a command with sound options gets as far as missing its file.
  void parse(const Call& call) const {
    SCOPED_TRACE(call.line);
    const Outcome outcome = run_cli(Folder(), call.arguments);
    if (outcome.status != 0) {
      EXPECT_TRUE(mentions(outcome.err, {"cannot read the file"}));
    }
    if (call.arguments.size() < 2) return;
    const std::string& file = call.arguments[1];
    if (file.starts_with("examples/") || studies_.contains(file)) check_as_set(call.arguments);
  }

 private:
  void try_commands(const CodeBlock& block) {
    const bool is_session = block.language == "console";
    std::vector<Call> calls;
    bool can_run = true;
    for (std::string line : block.lines) {
      if (line.empty()) continue;
      if (is_session && !line.starts_with("$ ") && !calls.empty()) {
        calls.back().shown.push_back(line);
        continue;
      }
      if (line.starts_with("$ ")) line.erase(0, 2);
      can_run = can_run && (line.starts_with("stiction ") || line.starts_with("build/stiction "));
      if (!line.starts_with('#') && line.find("stiction ") != std::string::npos) {
        calls.push_back(call_in(line));
      }
    }
    for (const Call& call : calls) can_run ? perform(call, is_session) : parse(call);
  }

  void perform(Call call, bool in_full) const {
    SCOPED_TRACE(call.line);
    if (!in_full && has({"run", "converge", "temperature"}, call.arguments.at(0)) &&
        !has(call.arguments, "--paths")) {
      call.arguments.insert(call.arguments.end(), {"--paths", "256"});
    }
    call.arguments.push_back(with_audit);
    const Outcome outcome = run_cli(folder_, call.arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    if (!call.redirected_to.empty()) folder_.write(call.redirected_to, outcome.out);
    const std::string printed = single_spaced('\n' + outcome.out + outcome.err);
    for (const std::string& line : call.shown) {
      EXPECT_TRUE(mentions(printed, {'\n' + single_spaced(line)}));
    }
  }

  void check_as_set(const Words& arguments) const {
    Words check{"check", arguments[1]};
    for (std::size_t i = 2; i + 1 < arguments.size(); ++i) {
      if (arguments[i] != "--set") continue;
      // The reader's own records are not here.
      if (arguments[i + 1].find("\"file\"") != std::string::npos) return;
      check.insert(check.end(), {"--set", arguments[i + 1]});
    }
    const Outcome outcome = run_cli(folder_, check);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }

  void try_study(const Words& lines) {
    std::string text;
    for (const std::string& line : lines) text += line + '\n';
    std::string name = "unnamed.json";
    if (text.starts_with("// ") && lines[0].ends_with(".json")) {
      name = fs::path(lines[0].substr(3)).filename();
    } else if (!text.starts_with('{') || text.find("\"model\"") == std::string::npos) {
      return;
    }
    SCOPED_TRACE(text);
    folder_.write(name, text);
    studies_.insert(name);
    check_as_set({"check", name});
  }

  Folder folder_;
  std::set<std::string> studies_;
};

class ManualPage : public ::testing::TestWithParam<std::string> {};

TEST_P(ManualPage, ShowsCommandsAndStudiesThatWork) {
  const Page page = read_page(source_folder() / GetParam());
  Reader reader;
  for (const CodeBlock& block : page.blocks) reader.try_block(block);
  for (const std::string& span : page.code_spans) {
    const bool names_a_file =
        span.find(".json") != std::string::npos || span.find(".csv") != std::string::npos;
    if (span.starts_with("stiction ") && names_a_file) reader.parse(call_in(span));
  }
}

std::string as_test_name(const ::testing::TestParamInfo<std::string>& page) {
  std::string name = fs::path(page.param).replace_extension();
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(All, ManualPage, ::testing::ValuesIn(page_names()), as_test_name);

TEST(Manual, LinksLeadToFilesAndHeadings) {
  for (const std::string& name : page_names()) {
    const fs::path file = source_folder() / name;
    for (const std::string& link : read_page(file).links) {
      if (link.starts_with("https://")) continue;
      SCOPED_TRACE(::testing::Message() << name << " links to " << link);
      const std::size_t hash = link.find('#');
      const fs::path target = hash == 0 ? file : file.parent_path() / link.substr(0, hash);
      EXPECT_TRUE(fs::exists(target));
      if (hash == std::string::npos || !fs::exists(target)) continue;
      EXPECT_TRUE(read_page(target).anchors.contains(link.substr(hash + 1)));
    }
  }
}

TEST(Manual, ReadmeLinksToEveryPage) {
  const Words links = read_page(source_folder() / "README.md").links;
  for (const std::string& name : page_names()) {
    EXPECT_TRUE(name == "README.md" || has(links, name)) << name;
  }
}

// The lower-case words that follow each `lead`, up to a `close`.
void add_codes(const std::string& text, const std::string& lead, char close,
               std::set<std::string>& codes) {
  for (std::size_t at = 0; (at = text.find(lead, at)) != std::string::npos;) {
    at += lead.size();
    const std::size_t end = text.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", at);
    if (end != std::string::npos && end > at && text[end] == close)
      codes.insert(text.substr(at, end - at));
  }
}

TEST(Manual, ListsEveryWarningCode) {
  // The audit's verdicts are codes too.
  std::set<std::string> in_source{"biased", "unconverged", "heavy-tailed"};
  for (const auto& entry : fs::recursive_directory_iterator(source_folder() / "src/host")) {
    if (!entry.is_regular_file()) continue;
    std::string text = read_file(entry.path(), 1'000'000);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    for (const std::string lead :
         {"warn(", "warn_at_start(", "recommend({", "Diagnostic{", "add({", "keep_worst(",
          "diagnostics.push_back({", "diagnostics_.push_back({", "warnings.push_back({"}) {
      add_codes(text, lead + '"', '"', in_source);
    }
  }
  const std::string page = read_file(source_folder() / "docs/results.md", 1'000'000);
  std::set<std::string> documented;
  add_codes(page.substr(page.find("### Warning codes")), "\n| `", '`', documented);
  EXPECT_EQ(documented, in_source);
}

}  // namespace
}  // namespace stiction::test
