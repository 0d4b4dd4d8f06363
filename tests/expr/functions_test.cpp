// The functions that are built on others: their values at the awkward places, and their slopes.
#include <cmath>

#include "host/expr/derivative.hpp"
#include "kernels/lanes/elementary.hpp"
#include "support/formulas.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

double function_at(std::string_view text, double x, double y = 0) {
  Formulas formulas;
  return Formulas::at(formulas(text), x, y);
}

template <class Real>
void expect_accurate(double argument) {
  const auto x = static_cast<Real>(argument);
  const long double wide = x;
  const auto expect = [&](Real value, long double exact) {
    EXPECT_NEAR(static_cast<double>(value / exact), 1, 4 * kernel::epsilon<Real>) << argument;
  };
  expect(kernel::expm1(x), std::expm1(wide));
  expect(kernel::exprel(x, Real{0}), std::expm1(wide) / wide);
  expect(kernel::hypot(x, 3 * x), std::hypot(wide, static_cast<long double>(3 * x)));
  if (x > -1) expect(kernel::log1p(x), std::log1p(wide));
  if (x > 0) expect(kernel::log10(x), std::log10(wide));
}

TEST(Functions, KeepTheirDigitsAtEverySize) {
  for (int i = -3000; i < 180; ++i) {
    for (const double sign : {-1.0, 1.0}) {
      expect_accurate<double>(sign * std::pow(10.0, (i + 0.3) / 100));
      expect_accurate<float>(sign * std::pow(10.0, (i + 0.3) / 100));
    }
  }
}

TEST(Functions, AtTheEndsOfTheirRanges) {
  EXPECT_EQ(function_at("exprel(x)", 0), 1);
  EXPECT_EQ(function_at("exprel(x)", -INFINITY), 0);
  EXPECT_EQ(function_at("log1p(x)", -1), -INFINITY);
  EXPECT_EQ(function_at("hypot(x, y)", 0, 0), 0);
  EXPECT_DOUBLE_EQ(function_at("hypot(x, y)", 3e200, -4e200), 5e200);
  for (const char* text : {"exprel(x)", "expm1(x)", "log1p(x)", "log10(x)", "hypot(2, x)",
                           "hypot(x, 0)", "ceil(x)", "round(x)", "mod(x, 2)", "mod(2, x)"}) {
    EXPECT_TRUE(std::isnan(function_at(text, NAN))) << text;
  }
  for (int n = -300; n <= 300; ++n) EXPECT_EQ(kernel::log10(std::pow(10.0, n)), n);
  for (int n = -37; n <= 38; ++n)
    EXPECT_EQ(kernel::log10(static_cast<float>(std::pow(10.0, n))), n);
}

TEST(Functions, RoundAndWrap) {
  EXPECT_EQ(function_at("mod(x, y)", -55, 7), 1);
  EXPECT_EQ(function_at("mod(x, y)", 55, -7), -1);
  for (int i = 0; i < 1000; ++i) EXPECT_GE(function_at("mod(x, y)", i / 10.0, 0.1), 0);
  for (const double x : {-2.5, -0.49999999999999994, 0.49999999999999994, 0.5, 2.0, 0x1p52 + 1}) {
    EXPECT_EQ(function_at("round(x)", x), std::round(x));
    EXPECT_EQ(function_at("ceil(x)", x), std::ceil(x));
  }
  EXPECT_EQ(function_at("heaviside(x) + 2*heaviside(y)", 0, -1e-300), 1);
  EXPECT_EQ(function_at("max_over(i, 1, 4, i*(x - i)) + min_over(i, 2, 3, i*y)", 4, -2), 4 - 6);
}

TEST(Functions, ExprelHasItsHigherDerivativesNearZero) {
  Formulas formulas;
  expr::Expr slope = formulas("exprel(x)");
  for (int order = 1; order <= 3; ++order) {
    slope = expr::derivative(slope, formulas("x"));
    EXPECT_NEAR(Formulas::at(slope, 1e-9, 0), 1.0 / (order + 1) + 1e-9 / (order + 2), 1e-15);
    EXPECT_NEAR(Formulas::at(slope, 0.7, 0), Formulas::at(slope, 0.7 - 1e-15, 0), 5e-14);
  }
}

TEST(Functions, CarrySensitivitiesThroughAKernel) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = 0", "dz = 0"], "initial": {"x": 0.3}},
    "time": {"end": 1, "steps": 1}, "sensitivities": ["x", "z"],
    "observe": {"a": "log10(x) + log1p(x) + expm1(x)", "b": "exprel(z) + hypot(z, z)",
                "c": "hypot(x, 0.4 + z)"}
  })json");
  EXPECT_NEAR(observed(result, "a/mean"), std::log10(0.3) + std::log(1.3) + std::expm1(0.3), 1e-15);
  EXPECT_NEAR(observed(result, "a/sensitivities/x/mean"),
              1 / (0.3 * std::log(10)) + 1 / 1.3 + std::exp(0.3), 1e-14);
  EXPECT_EQ(observed(result, "b/sensitivities/z/mean"), 0.5);
  EXPECT_NEAR(observed(result, "c/sensitivities/x/mean"), 0.6, 1e-15);
  EXPECT_NEAR(observed(result, "c/sensitivities/z/mean"), 0.8, 1e-15);
}

}  // namespace
}  // namespace stiction::test
