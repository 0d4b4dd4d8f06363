// A fault in an expression is refused with its key, its column and a remedy.
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

struct Fault {
  const char* text;
  int column;
  const char* remedy;
};

void expect_refused(const std::string& key, const std::string& shown,
                    const std::vector<Fault>& faults) {
  for (const auto& [text, column, remedy] : faults) {
    EXPECT_TRUE(refused(key, text, {shown + ", column " + std::to_string(column) + ":", remedy}))
        << text;
  }
}

void expect_refused(const std::vector<Fault>& faults) {
  expect_refused("observe.seen", "observe.seen", faults);
}

TEST(BadExpressions, Syntax) {
  expect_refused({{"", 1, "Add a number"},
                  {"x + ", 5, "Add a number"},
                  {"x + * v", 5, "Put a number"},
                  {"(x + v", 7, "\")\". Add it"},
                  {"x + v)", 6, "check the brackets"},
                  {"(x + v]", 7, "Check the brackets"},
                  {"2x", 2, "needs its \"*\""},
                  {"0,5*x", 2, "with a point"},
                  {"x = v", 3, "write \"==\""},
                  {"0 < x < 1", 7, "a < b and b < c"},
                  {"x*1e999", 3, "Rescale"},
                  {"x[i] for i in 1..2", 6, "sum(i, 1, n"}});
}

TEST(BadExpressions, CharactersFromElsewhere) {
  expect_refused({{"x > 0 && v > 0", 7, "Write \"and\""},
                  {"x − v", 3, "Write \"-\""},
                  {"x²", 2, "Write \"^2\""},
                  {"|x|", 1, "abs(...)"},
                  {"x; v", 2, "Remove it"}});
}

TEST(BadExpressions, NamesAndCalls) {
  expect_refused({{"x*masss", 3, "Did you mean \"mass\"?"},
                  {"π + y", 5, "add it to \"parameters\""},
                  {"2*sqr(x)", 3, "Did you mean \"sqrt\"?"},
                  {"pow(x, 2)", 1, "Write x^y"},
                  {"x + sin", 5, "Write sin(...)"},
                  {"k(x + 1)", 1, "write k*(...)"},
                  {"sin(x, v)", 1, "takes 1 argument, not 2"},
                  {"if(x, v)", 1, "if(condition, a, b)"},
                  {"x[k/2]", 3, "floor(...)"},
                  {"sum(2, 1, 3, x)", 5, "name of its index"},
                  {"x + normal(0, 1)", 5, "Name the draw in \"parameters\""},
                  {"x*dt", 3, "only an equation may"},
                  {"x + seen", 5, "circle"}});
}

TEST(BadExpressions, NotationFromPapers) {
  expect_refused({{"x % 2", 3, "mod(a, b)"},
                  {"2*xi", 3, "white noise, write dW"},
                  {"ξ_1", 1, "white noise"},
                  {"2*xi(t)", 3, "white noise"},
                  {"2*x(t - 1)", 3, "delay"},
                  {"x[t - k]", 1, "delay"},
                  {"k(t - 1)", 1, "function. For a product"},
                  {"sum(i, 1, 2, x_i)", 14, "write x[i]"},
                  {"max(i, 1, 3, i*x)", 5, "max_over(i, 1, n, term)"},
                  {"min_over(i, 3, 1, x)", 13, "range is empty"},
                  {"gamma(x + 1)", 1, "write gamma*(...)"},
                  {"pulse(1)", 1, "pulse(start, width, period)"},
                  {"mod", 1, "Write mod(...)"}});
}

TEST(BadExpressions, HistoriesAndLaws) {
  expect_refused({{"at(x, 2.5)", 7, "from 0 to 2"},
                  {"at(x, v)", 7, "Use parameters"},
                  {"impulse(flor, v)", 9, "Did you mean \"floor\"?"},
                  {"reaction(floor, x)", 17, "one of its variables: v"}});
}

TEST(BadExpressions, Equations) {
  expect_refused("model.equations.0", "model.equations[0]",
                 {{"x = v*dt", 1, "dx = -x*dt + dW"},
                  {"dx/dt = v", 1, "dx = -x*dt + dW"},
                  {"dx = v", 6, "Multiply it by dt"},
                  {"dx = v*dt + k", 13, "Multiply it by dt"},
                  {"dx = dt*dW", 8, "linear"},
                  {"dx = dW^2", 8, "linear"},
                  {"dx = v/dt", 7, "linear"},
                  {"dx = sqrt(dt)", 11, "linear"},
                  {"dt = v*dt", 1, "Rename"},
                  {"dx[i] = v*dt for i 1..2", 18, "for i in 1..n"},
                  {"dx[i] = x[i-1]*dt for i in 1..2", 9, "if(i > 1, x[i-1], 0)"}});
}

TEST(BadExpressions, AreShownWithAMarkUnderTheFault) {
  EXPECT_TRUE(refused("observe.seen", "π*x + oops", {"\n    π*x + oops\n          ^"}));
}

TEST(BadExpressions, SendNoControlCharacterToTheTerminal) {
  EXPECT_TRUE(refused("observe.seen", "x + \x1b[2J", {"column 5"}));
  EXPECT_FALSE(refused("observe.seen", "x + \x1b[2J", {"\x1b"}));
}

}  // namespace
}  // namespace stiction::test
