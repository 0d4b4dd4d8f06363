// Derivatives, forward and reverse, against finite differences and at their kinks.
#include "host/expr/derivative.hpp"

#include "support/formulas.hpp"
#include "support/samples.hpp"

namespace stiction::test {
namespace {

using expr::Expr;

const Words smooth_formulas{"x*y - 3*x + y/x - (-y)",
                            "x^5/y^3 + x^-2",
                            "x^y + 2^x + y^1.7",
                            "sqrt(x*y + x)",
                            "exp(x*y)*log(x + 2*y)",
                            "sin(3*x)*cos(x*y)",
                            "tan(x*y) + atan(x/y)",
                            "asin(x*y) + 2*acos(x*x*y)",
                            "atan2(x*x, y - 2*x)",
                            "sinh(x - y) + 2*cosh(x*y) + tanh(3*y)",
                            "erf(x - 2*y)",
                            "log10(x*y) + log1p(x - y) + ln(x)*expm1(2*x*y)",
                            "exprel(3*(x - y))*hypot(x*x, y - 0.5)",
                            "mod(3*x, y) + ceil(2*x)*y + round(4*y)*x + heaviside(x - y)*x",
                            "abs(x - y)*x + sign(x - y)*y + floor(3*x)*x",
                            "min(x*x, y)*max(x, y*y) + clamp(x*y, 0.2, 0.4)",
                            "x*if(x > y, sqrt(x - y + 0.1)*x, max(y^3, x)) + (x < y)*y",
                            "sin(x*y)^2 + sin(x*y)*(x*y)",
                            "7"};

double slope_along(Expr formula, double x, double y, double dx, double dy) {
  constexpr double step = 1e-6;
  return (Formulas::at(formula, x + step * dx, y + step * dy) -
          Formulas::at(formula, x - step * dx, y - step * dy)) /
         (2 * step);
}

TEST(Derivatives, ForwardReverseAndDirectionalMatchFiniteDifferences) {
  Formulas formulas;
  Random random(1);
  const std::array variables{formulas("x"), formulas("y")};
  const std::array rates{formulas("2*y"), formulas("-sqrt(x)")};
  for (const std::string& text : smooth_formulas) {
    const Expr formula = formulas(text);
    const std::vector<Expr> gradient = expr::gradient(formula, variables);
    const Expr along = expr::directional_derivative({&formula, 1}, variables, rates)[0];
    for (int trial = 0; trial < 20; ++trial) {
      const double x = random.between(0.3, 0.9);
      const double y = random.between(0.3, 0.9);
      const auto matches = [&](Expr slope, double dx, double dy) {
        const double expected = slope_along(formula, x, y, dx, dy);
        return within_errors(Formulas::at(slope, x, y), expected, 1e-8 * (1 + std::abs(expected)));
      };
      ASSERT_TRUE(matches(expr::derivative(formula, variables[0]), 1, 0)) << text;
      ASSERT_TRUE(matches(expr::derivative(formula, variables[1]), 0, 1)) << text;
      ASSERT_TRUE(matches(gradient[0], 1, 0)) << text;
      ASSERT_TRUE(matches(gradient[1], 0, 1)) << text;
      ASSERT_TRUE(matches(along, 2 * y, -std::sqrt(x))) << text;
    }
  }
}

TEST(Derivatives, AWeightedHessianIsTheSumOfItsEntries) {
  Formulas formulas;
  Random random(2);
  const std::array variables{formulas("x"), formulas("y")};
  const auto weight = [&](Expr a, Expr b) {
    return !a.same_as(b)             ? formulas("x - y")
           : a.same_as(variables[0]) ? formulas("3")
                                     : formulas("x*y");
  };
  for (const std::string& text : smooth_formulas) {
    const Expr formula = formulas(text);
    Expr by_entries = formulas("0");
    for (const Expr a : variables) {
      for (const Expr b : variables) {
        by_entries = by_entries + weight(a, b) * expr::derivative(expr::derivative(formula, a), b);
      }
    }
    const Expr at_once = expr::weighted_hessian(formula, variables, weight);
    for (int trial = 0; trial < 20; ++trial) {
      const double x = random.between(0.3, 0.9);
      const double y = random.between(0.3, 0.9);
      const double expected = Formulas::at(by_entries, x, y);
      ASSERT_NEAR(Formulas::at(at_once, x, y), expected, 1e-11 * (1 + std::abs(expected))) << text;
    }
  }
}

// Both ways of taking the derivative by x give this at (x, y).
Verdict has_slope(std::string_view text, double x, double y, double expected) {
  Formulas formulas;
  const Expr variable = formulas("x");
  const double forward = Formulas::at(expr::derivative(formulas(text), variable), x, y);
  const double reverse = Formulas::at(expr::gradient(formulas(text), {&variable, 1})[0], x, y);
  return Verdict(forward == expected && reverse == expected) << forward << " and " << reverse;
}

TEST(Derivatives, FollowTheDocumentedChoiceAtAKink) {
  EXPECT_TRUE(has_slope("abs(x)", 0, 0, 0));
  EXPECT_TRUE(has_slope("min(2*x, 3*x)", 0, 0, 2));
  EXPECT_TRUE(has_slope("max(2*x, 3*x)", 0, 0, 2));
  EXPECT_TRUE(has_slope("sign(x) + floor(x) + (x >= 0)", 0, 0, 0));
}

TEST(Derivatives, LeakNoNaNFromAnArmNotTakenOrATermThatIsAbsent) {
  EXPECT_TRUE(has_slope("if(x > 0, sqrt(x), 3*x)", -2, 0, 3));
  EXPECT_TRUE(has_slope("5*max(x + 1, sqrt(x))", 0, 0, 5));
  EXPECT_TRUE(has_slope("4*x + sqrt(y)", 2, 0, 4));
  EXPECT_TRUE(has_slope("x^2 + x^2.5", 0, 0, 0));
  EXPECT_TRUE(has_slope("y^x", 2, 0, 0));
}

TEST(Derivatives, OfARootAlongItselfAreFiniteAtZero) {
  Formulas formulas;
  const Expr x = formulas("x");
  for (const auto& [text, expected] :
       {std::pair("3*sqrt(x)", 4.5), std::pair("-sqrt(2*x)/y", 0.25), std::pair("x^0.5*y", 2.0),
        std::pair("sqrt(x*(3 - x))", 1.5), std::pair("y*sqrt(max(x, 0))", 2.0),
        std::pair("y*x^0.75", 0.0)}) {
    const Expr noise = formulas(text);
    const Expr product = expr::directional_derivative({&noise, 1}, {&x, 1}, {&noise, 1})[0];
    EXPECT_EQ(Formulas::at(product, 0, 2), expected) << text;
  }
}

}  // namespace
}  // namespace stiction::test
