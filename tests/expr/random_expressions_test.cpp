// Random expressions give the same bits compiled as on the host.
#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <random>
#include <string>

#include "support/formulas.hpp"
#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

// All that is promised to be exact. Each # is an operand.
const Words forms{"(# + #)",   "(# - #)",   "(# * #)",     "(# / #)",         "(# - # * #)",
                  "(-#)",      "(#)^2",     "(#)^5",       "(#)^-3",          "(# < #)",
                  "(# >= #)",  "(# == #)",  "(# != #)",    "(# and #)",       "(# or #)",
                  "(not (#))", "abs(#)",    "sign(#)",     "floor(#)",        "sqrt(#)",
                  "exp(#)",    "log(#)",    "sin(#)",      "cos(#)",          "(# * # + #)",
                  "min(#, #)", "max(#, #)", "if(#, #, #)", "if(# < #, #, #)", "clamp(#, #, #)"};

// The host computes what depends only on the parameter {0} or the time {1}, and the kernel the
// rest.
const Words operands{"x", "y", "x", "y", "x", "y", "{0}", "{1}", "0", "1", "0.1", "3", "1e5"};

// The standard fixes mt19937's numbers, but not those of its distributions.
std::string random_expression(std::mt19937& random, int depth) {
  if (depth == 0 || (depth < 3 && random() % 4 == 0)) return operands[random() % operands.size()];
  std::string text;
  for (const char letter : forms[random() % forms.size()]) {
    text += letter == '#' ? random_expression(random, depth - 1) : std::string(1, letter);
  }
  return text;
}

// A NaN or an infinity is compared too, but must not fail the path.
std::string made_finite(const std::string& text) {
  return fmt::format("if({0} == {0}, clamp({0}, -1e300, 1e300), 12345)", text);
}

TEST(RandomExpressions, AreTheSameCompiledAsOnTheHost) {
  std::mt19937 random(2024);
  Words texts;
  nlohmann::json observe;
  for (int i = 0; i < 100; ++i) {
    texts.push_back(made_finite(random_expression(random, 3 + i % 2)));
    observe[fmt::format("e{}", i)] = fmt::format(fmt::runtime(texts.back()), "a", "t");
  }
  const Csv saved = saved_paths(R"json({
    "model": {"parameters": {"a": -0.7}, "equations": ["dx = 0", "dy = 0"],
              "initial": {"x": "uniform(-2, 2)", "y": "floor(uniform(-8, 8))/2"}},
    "time": {"end": 0.75, "steps": 1}
  })json",
                                100, {{"observe", observe.dump()}});
  const Values x = saved.numbers("x");
  const Values y = saved.numbers("y");
  const Values t = saved.numbers("t");
  ASSERT_EQ(x.size(), 200U);

  int varying = 0;
  Formulas formulas;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    // Not as plain numbers, whose powers are folded by pow and not by products.
    const auto at_time = [&](const char* time) {
      return expr::Program(
          std::array{formulas(fmt::format(fmt::runtime(texts[i]), "(-0.7 + 0*x)", time))});
    };
    std::array on_host{at_time("(0 + 0*x)"), at_time("(0.75 + 0*x)")};
    const Values compiled = saved.numbers(fmt::format("e{}", i));
    for (std::size_t row = 0; row < x.size(); ++row) {
      const std::array states{x[row], y[row]};
      ASSERT_EQ(compiled[row], on_host.at(t[row] > 0 ? 1 : 0)({.states = states})[0])
          << texts[i] << " at x = " << x[row] << ", y = " << y[row] << ", t = " << t[row];
    }
    varying += compiled != Values(compiled.size(), compiled[0]) ? 1 : 0;
  }
  EXPECT_GT(varying, 60);
}

}  // namespace
}  // namespace stiction::test
