// The files that the program writes, and those that it must leave alone.
#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>

#include "support/program.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

namespace fs = std::filesystem;

class Files : public ::testing::Test {
 protected:
  Files() { folder.write("study.json", sound_study); }

  // The run would never end, so a refusal shows that it did not begin.
  [[nodiscard]] Verdict refused_before_the_run(Words options, const Words& words) const {
    options.insert(options.begin(),
                   {"run", "study.json", "--paths", "1e12", "--set", "time.steps=1e4"});
    const Outcome outcome = run_cli(folder, options);
    if (outcome.status == 2) return mentions(outcome.err, words);
    return ::testing::AssertionFailure() << outcome.status << ": " << outcome.err;
  }

  Folder folder;
};

TEST_F(Files, AResultFileRunsAgainToTheSameResults) {
  for (const char* command : {"run", "converge"}) {
    const Outcome first = run_cli(folder, {command, "study.json", "--paths", "300", "--seed", "5",
                                           "--set", "k=0.1 + 0.2", "-o", "result.json", "--quiet"});
    ASSERT_EQ(first.status, 0) << first.err;
    EXPECT_EQ(first.out, "");
    const Outcome again = run_cli(folder, {command, "result.json", "--json"});
    for (const char* part : {"/study", "/results"}) {
      EXPECT_EQ(json_at(again.out, part), json_at(folder.read("result.json"), part));
    }
  }
  EXPECT_EQ(folder.names(), (Words{"result.json", "study.json"}));
}

TEST_F(Files, EachTableIsWrittenOrPrinted) {
  const std::string observable = R"({"value": "x", "histogram": {"range": [-1, 1], "bins": 4}})";
  const Result result = run_study(sound_study, {{"observe.x", observable}});
  for (const auto& [name, table] :
       {std::pair("summary", Table::Summary), std::pair("series", Table::Series),
        std::pair("histogram", Table::Histogram)}) {
    Words arguments{"run", "study.json", "--set", "observe.x=" + observable, "--table", name};
    EXPECT_EQ(run_cli(folder, arguments).out, result.csv(table));
    arguments.insert(arguments.end(), {"-o", "table.csv"});
    EXPECT_TRUE(mentions(run_cli(folder, arguments).out, {"mean ± stderr"}));
    EXPECT_EQ(folder.read("table.csv"), result.csv(table));
  }
  run_cli(folder,
          {"converge", "study.json", "--paths", "300", "--table", "levels", "-o", "table.csv"});
  EXPECT_EQ(folder.read("table.csv"), converge_study(sound_study, {{"paths", "300"}}).csv());
}

TEST_F(Files, SavedPathsAreTheFirstOfTheRun) {
  const Outcome outcome = run_cli(
      folder, {"run", "study.json", "--paths", "1", "--save-paths", "3", "p.csv", "--json"});
  EXPECT_TRUE(mentions(outcome.err, {"warning", "only 1"}));
  const Csv saved(folder.read("p.csv"));
  EXPECT_EQ(saved.header(), (Words{"point", "path", "t", "x", "v"}));
  ASSERT_EQ(saved.rows(), 9U);
  EXPECT_EQ(saved.numbers("v").back(),
            std::stod(json_at(outcome.out, "/results/0/observables/v/mean")));
  EXPECT_EQ(run_cli(folder, {"run", "study.json", "--save-paths", "3", "p.npy"}).status, 0);
  EXPECT_TRUE(mentions(folder.read("p.npy"), {"NUMPY", "(1, 3, 9, 3)"}));
}

TEST_F(Files, TheResultIsStillWrittenWhenPathsFail) {
  EXPECT_EQ(run_cli(folder, {"run", "study.json", "--set", "k=1e200", "-o", "out.json"}).status, 3);
  EXPECT_TRUE(mentions(json_at(folder.read("out.json"), "/warnings"), {"paths failed"}));
}

TEST_F(Files, AnOutputThatCannotBeWrittenIsRefusedBeforeTheRun) {
  fs::create_directory(folder / "folder.json");
  EXPECT_TRUE(
      refused_before_the_run({"-o", "absent/out.json"}, {"absent/out.json", "cannot write"}));
  EXPECT_TRUE(refused_before_the_run({"-o", "folder.json"}, {"folder.json", "cannot write"}));
  EXPECT_TRUE(refused_before_the_run({"-o", "out.txt"}, {"out.txt", ".json or .csv"}));
  EXPECT_TRUE(refused_before_the_run({"--save-paths", "2", "absent/p.csv"}, {"cannot write"}));
  EXPECT_TRUE(refused_before_the_run({"--save-paths", "2", "p.json"}, {".csv or .npy"}));
  EXPECT_TRUE(
      refused_before_the_run({"-o", "a.csv", "--save-paths", "2", "./a.csv"}, {"same file"}));
  EXPECT_EQ(folder.names(), (Words{"folder.json", "study.json"}));
}

TEST_F(Files, TheStudyIsNeverOverwritten) {
  fs::create_symlink("study.json", folder / "link.csv");
  EXPECT_TRUE(refused_before_the_run({"-o", "./study.json"}, {"study's own file"}));
  EXPECT_TRUE(refused_before_the_run({"-o", "link.csv"}, {"study's own file"}));
  EXPECT_TRUE(refused_before_the_run({"--save-paths", "2", "link.csv"}, {"study's own file"}));
  EXPECT_EQ(folder.read("study.json"), sound_study);
}

// A second link to the earlier file shows whether it was replaced or written over.
TEST_F(Files, AnEarlierResultIsReplacedWholeAndKeepsItsPermissions) {
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  folder.write("out.json", "earlier");
  fs::permissions(folder / "out.json", own);
  fs::create_hard_link(folder / "out.json", folder / "reader");
  EXPECT_EQ(run_cli(folder, {"run", "study.json", "-o", "out.json"}).status, 0);
  EXPECT_EQ(json_at(folder.read("out.json"), "/format"), "1");
  EXPECT_EQ(fs::status(folder / "out.json").permissions(), own);
  EXPECT_EQ(folder.read("reader"), "earlier");
}

// The paths are saved just before the run, so the end of their pipe says when it has begun.
TEST_F(Files, CtrlCGives130AndLeavesAnEarlierResultAndNothingElse) {
  folder.write("out.json", "earlier");
  const std::string pipe = folder / "pipe.csv";
  ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  Program program(folder, {"run", "study.json", "--paths", "1e12", "-o", "out.json", "--save-paths",
                           "1", "pipe.csv"});
  ASSERT_TRUE(
      mentions(Descriptor(::open(pipe.c_str(), O_RDONLY)).read_all(100'000), {"point,path"}));
  ::kill(program.id(), SIGINT);
  const Outcome outcome = program.wait();
  EXPECT_EQ(outcome.status, 130);
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(mentions(outcome.err, {"interrupted"}));
  EXPECT_EQ(folder.read("out.json"), "earlier");
  EXPECT_EQ(folder.names(), (Words{"out.json", "pipe.csv", "study.json"}));
}

}  // namespace
}  // namespace stiction::test
