// A study that is piped in.
#include "support/program.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

Outcome piped(std::string_view text, std::vector<std::string> arguments) {
  const Folder folder;
  folder.write("piped", text);
  folder.write("f.csv", "t,f\n0,1\n2,1\n");
  return Program(folder, std::move(arguments), {},
                 {"/bin/sh", "-c", R"(cat piped | "$0" "$@")", program_file()})
      .wait();
}

TEST(StandardInput, GivesAStudyWhoseRecordsLieInTheWorkingFolder) {
  const Outcome outcome = piped(
      sound_study, {"run", "-", "--paths", "2", "--set", "model.inputs.f.file=f.csv", "--json"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(json_at(outcome.out, "/results/0/paths"), "2");
}

TEST(StandardInput, IsNamedInErrors) {
  for (const char* command : {"check", "spectrum"}) {
    const Outcome outcome = piped("", {command, "-"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, {"standard input", "JSON"}));
  }
}

}  // namespace
}  // namespace stiction::test
