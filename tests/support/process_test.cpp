// Starting other programs.
#include "host/support/process.hpp"

#include <csignal>

#include "support/checks.hpp"

namespace stiction::test {
namespace {

TEST(Process, GivesTheOutputAndWhetherItSucceeded) {
  const Finished printed = run_program({"printf", "%s", "$HOME; `x` \"y\""}).value_or(Finished{});
  EXPECT_TRUE(printed.succeeded);
  EXPECT_EQ(printed.output, "$HOME; `x` \"y\"");
  EXPECT_FALSE(run_program({"no-such-program"}).has_value());
  EXPECT_FALSE(run_program({"sh", "-c", "kill -9 $$"}).value_or(Finished{true, ""}).succeeded);
}

TEST(Process, KnowsAFailureWhereTheHostIgnoresItsChildren) {
  const auto handler = std::signal(SIGCHLD, SIG_IGN);
  const std::optional<Finished> good = run_program({"true"});
  const std::optional<Finished> bad = run_program({"false"});
  std::signal(SIGCHLD, handler);
  EXPECT_TRUE(good && good->succeeded);
  EXPECT_TRUE(bad && !bad->succeeded);
}

}  // namespace
}  // namespace stiction::test
