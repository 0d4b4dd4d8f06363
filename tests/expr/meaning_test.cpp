// What expressions mean, on the host and compiled.
#include <algorithm>

#include "support/formulas.hpp"
#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

struct Case {
  const char* text;
  double value;
};

double value_of(std::string_view text, double x = 3, double y = -2) {
  Formulas formulas;
  return Formulas::at(formulas(text), x, y);
}

void expect_values(const std::vector<Case>& cases) {
  for (const auto& [text, value] : cases) EXPECT_DOUBLE_EQ(value_of(text), value) << text;
}

TEST(Expressions, PowerBindsTighterThanASignAndToTheRight) {
  expect_values({{"-2^2", -4},
                 {"2^3^2", 512},
                 {"2^-3", 0.125},
                 {"2**3**2", 512},
                 {"-x^2", -9},
                 {"(-x)^2", 9},
                 {"2*x^2", 18},
                 {"x^-y*2", 18},
                 {"2^-x^2", 1.0 / 512},
                 {"y^3", -8},
                 {"y^-2", 0.25},
                 {"y^x", -8},
                 {"x^0", 1},
                 {"0^0", 1},
                 {"(x + 13)^0.25", 2}});
}

TEST(Expressions, ArithmeticRunsFromLeftToRight) {
  expect_values({{"1/2", 0.5},
                 {"10 - 4 - x", 3},
                 {"24/4/x", 2},
                 {"24/4*x", 18},
                 {"2 + x*4", 14},
                 {"(2 + x)*4", 20},
                 {"x - -y", 1},
                 {"+x*-y", 6},
                 {"1e17 + x - 1e17", 0},
                 {".5 + 2. + 1.5E+1 + 25e-2", 17.75},
                 {" x\t+\n1 ", 4}});
}

TEST(Expressions, ConditionsAreWorthOneOrZeroAndBindLoosest) {
  expect_values({{"x < 3", 0},
                 {"x <= 3", 1},
                 {"x > 3", 0},
                 {"x >= 3", 1},
                 {"x == 3", 1},
                 {"x != 3", 0},
                 {"1 + 1 < x", 1},
                 {"5*(y < x)", 5},
                 {"x and y", 1},
                 {"x > 0 or y > 0 and y > x", 1},
                 {"not x > 5", 1},
                 {"not x and 0", 0},
                 {"not (x and 0)", 1},
                 {"if(y, 7, 8)", 7},
                 {"if(x < y, 7, 8)", 8}});
}

TEST(Expressions, FunctionsAreTheUsualOnes) {
  expect_values({{"abs(y)", 2},
                 {"sign(y)", -1},
                 {"sign(x - 3)", 0},
                 {"min(x, 5, y)", -2},
                 {"max(y, x)", 3},
                 {"clamp(x, y, 2)", 2},
                 {"clamp(y, 1, x)", 1},
                 {"floor(x/y)", -2},
                 {"pi", std::numbers::pi},
                 {"sum(i, 2, 4, i*x)", 27},
                 {"sqrt(x)", std::sqrt(3)},
                 {"exp(y)", std::exp(-2)},
                 {"log(x)", std::log(3)},
                 {"sin(x)", std::sin(3)},
                 {"cos(x)", std::cos(3)},
                 {"tan(x)", std::tan(3)},
                 {"asin(1/y)", std::asin(-0.5)},
                 {"acos(1/y)", std::acos(-0.5)},
                 {"atan(x)", std::atan(3)},
                 {"atan2(x, y)", std::atan2(3, -2)},
                 {"sinh(y)", std::sinh(-2)},
                 {"cosh(y)", std::cosh(-2)},
                 {"tanh(y)", std::tanh(-2)},
                 {"erf(y)", std::erf(-2)}});
}

TEST(Expressions, AreNeverSimplifiedIntoAWiderDomain) {
  for (const char* text : {"sqrt(y)^2", "exp(log(y))", "y^0.5", "y^1.5", "0*log(y)",
                           "log(y) - log(y)", "max(x, sqrt(y))", "min(sqrt(y), x)"}) {
    EXPECT_TRUE(std::isnan(value_of(text))) << text;
  }
  EXPECT_EQ(value_of("if(y > 0, log(y), x)"), 3);
}

// These are promised to give the same bits everywhere.
const Words exact_formulas{"x*y + 0.1*x - y/(3 + x*x)",
                           "-x^3 + y^-2 + x^7",
                           "x/0.7 - (y - x) - -y",
                           "sqrt(abs(x)) + log(abs(y))",
                           "exp(9*x)*sin(40*y) - cos(1e5*x)",
                           "min(x, y) + 2*max(x, -y, 0.3) + clamp(x, -1, 0.5)",
                           "floor(3*x)*sign(y)",
                           "if(x > 0, log(x), sqrt(-x))",
                           "(x < y) + 2*(x >= 1 or not y > -1) + 4*(x <= 0 and y != 0)",
                           "(floor(x) == floor(y)) + if(floor(x), 2, 4)"};
const Words rounded_formulas{"tan(x/2)", "asin(x/3)", "acos(y/3)", "atan(x)", "atan2(x, y)",
                             "sinh(x)",  "cosh(y)",   "tanh(x)",   "erf(y)",  "abs(x)^y"};

// Gives each formula's compiled values under its own text, for 200 random pairs.
Csv compiled(const std::string& precision) {
  std::string observe;
  for (const Words& formulas : {exact_formulas, rounded_formulas}) {
    for (const std::string& text : formulas) observe += ", \"is " + text + "\": \"" + text + '"';
  }
  return saved_paths(R"json({
    "model": {"equations": ["dx = 0", "dy = 0"],
              "initial": {"x": "uniform(-2, 2)", "y": "uniform(-2, 2)"}},
    "time": {"end": 1, "steps": 1}
  })json",
                     200, {{"observe", "{" + observe.substr(1) + "}"}, {"precision", precision}});
}

void expect_as_on_the_host(const Csv& saved, const Words& texts, double tolerance) {
  const Values x = saved.numbers("x");
  const Values y = saved.numbers("y");
  ASSERT_EQ(x.size(), 400U);
  Formulas formulas;
  for (const std::string& text : texts) {
    const expr::Expr formula = formulas(text);
    const Values values = saved.numbers("is " + text);
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double expected = Formulas::at(formula, x[i], y[i]);
      ASSERT_NEAR(values[i], expected, tolerance * std::max(1.0, std::abs(expected))) << text;
    }
  }
}

TEST(Expressions, AreTheSameCompiledAsOnTheHost) {
  const Csv saved = compiled("double");
  expect_as_on_the_host(saved, exact_formulas, 0);
  expect_as_on_the_host(saved, rounded_formulas, 2e-15);
}

TEST(Expressions, AgreeToRoundingInSinglePrecision) {
  const Csv saved = compiled("single");
  Words well_conditioned = exact_formulas;
  std::erase_if(well_conditioned, [](const std::string& text) { return text.starts_with("exp"); });
  expect_as_on_the_host(saved, well_conditioned, 1e-5);
  expect_as_on_the_host(saved, rounded_formulas, 1e-6);
}

}  // namespace
}  // namespace stiction::test
