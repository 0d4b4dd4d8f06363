// Indices, sums and definitions stand for exactly what they abbreviate.
#include "support/studies.hpp"

namespace stiction::test {
namespace {

TEST(Indices, GiveTheSameBitsAsTheModelWrittenOut) {
  const Result indexed = run_study(R"json({
    "model": {
      "parameters": {"n": 3, "T[i] for i in 1..n": "i/4"},
      "define": {"pull(a, b)": "0.7*(a - b)", "left(i)": "if(i > 1, x[i-1], 0)",
                 "total": "sum(i, 1, n, x[i]^2)"},
      "equations": ["dx[i] = pull(left(i), x[i])*dt + T[i]*dW[i] for i in 1..n"],
      "laws": [{"law": "friction", "on": "x[i] for i in 2..n", "threshold": "i/8"}],
      "initial": {"x[i] for i in 1..n": "2*i"}
    },
    "time": {"end": 2, "steps": 10}, "paths": 100,
    "observe": {"size": "total", "top[i] for i in 1..2": {"max": "x[i+1]"}}
  })json");
  const Result written_out = run_study(R"json({
    "model": {
      "equations": ["dx1 = 0.7*(0 - x1)*dt + 0.25*dW1", "dx2 = 0.7*(x1 - x2)*dt + 0.5*dW2",
                    "dx3 = 0.7*(x2 - x3)*dt + 0.75*dW3"],
      "laws": [{"law": "friction", "on": "x2", "threshold": 0.25},
               {"law": "friction", "on": "x3", "threshold": 0.375}],
      "initial": {"x1": 2, "x2": 4, "x3": 6}
    },
    "time": {"end": 2, "steps": 10}, "paths": 100,
    "observe": {"size": "x1^2 + x2^2 + x3^2", "top1": {"max": "x2"}, "top2": {"max": "x3"}}
  })json");
  EXPECT_EQ(json_at(indexed.json(), "/results"), json_at(written_out.json(), "/results"));
}

TEST(Indices, MayHaveASweptBound) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"n": 1}, "equations": ["dx[i, j] = i*j*dt for i in 1..n, j in 1..2"]},
    "time": {"end": 0.5, "steps": 2},
    "sweep": {"n": [4, 2]},
    "observe": {"total": "sum(i, 1, n, sum(j, 1, 2, x[i, j]))", "none": "sum(i, 5, n, x[i, 1])"}
  })json");
  EXPECT_EQ(observed(result, "total/mean", 0), 0.5 * 10 * 3);
  EXPECT_EQ(observed(result, "total/mean", 1), 0.5 * 3 * 3);
  EXPECT_EQ(observed(result, "none/mean", 0), 0);
}

TEST(Indices, MayBeSubscriptsOfANoise) {
  const auto understood = [](const std::string& noise) {
    return check(make_study(R"({"model": {"equations": ["dx[i, j] = )" + noise +
                            R"( for i in 1..2, j in 1..2"]}, "time": {"end": 1, "steps": 2}})"))
        .text;
  };
  for (const char* noise : {"dW_i_j", "dW_ij", "dWij", "dW_i[j]"}) {
    EXPECT_EQ(understood(noise), understood("dW[i, j]")) << noise;
  }
  EXPECT_EQ(understood("dWa_j"), understood("dWa[j]"));
  EXPECT_EQ(understood("sum(k, 1, 3, dW_k)"), understood("sum(k, 1, 3, dW[k])"));
  EXPECT_TRUE(mentions(understood("dW_k + dW_air"), {"dW_k", "dW_air"}));
}

TEST(Indices, OfSensitivitiesMayEndAtAParameter) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"n": 2, "a[i] for i in 1..n": 1, "b": 5},
              "equations": ["dx[j] = b*sum(i, 1, n, i*a[i])*dt for j in 1..n"]},
    "time": {"end": 3, "steps": 2}, "sensitivities": ["b", "a[1..n]", "x[i] for i in 2..n"]
  })json");
  EXPECT_EQ(observed(result, "x1/sensitivities/a2/mean"), 30);
  EXPECT_EQ(observed(result, "x1/sensitivities/b/mean"), 9);
  EXPECT_EQ(observed(result, "x2/sensitivities/x2/mean"), 1);
}

TEST(Indices, NameLaws) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx[i] = -i*dt for i in 1..3"],
              "laws": [{"law": "box", "on": "x[i] for i in 1..3", "lower": 0, "name": "w[i]"}]},
    "time": {"end": 2, "steps": 4}, "observe": {"push": "impulse(w[2], x2) + 10*variation(w3)"}
  })json");
  EXPECT_EQ(observed(result, "push/mean"), 64);
}

TEST(Indices, NameParametersThatCanBeSetAndSweptInEitherSpelling) {
  constexpr std::string_view rates = R"json({
    "model": {"parameters": {"n": 3, "s[i] for i in 1..n": "i/4"},
              "equations": ["dx[i] = s[i]*dt for i in 1..n"]},
    "time": {"end": 2, "steps": 2}, "sweep": {"s[2]": [5, 7]}
  })json";
  EXPECT_EQ(observed(run_study(rates), "x2/mean", 1), 14);
  for (const std::string key : {"s2", "s[2]", "model.parameters.s2"}) {
    const Result result = run_study(rates, {{key, "3"}, {"seed", "4"}});
    EXPECT_EQ(json_at(result.json(), "/results/0/point"), "{}");
    EXPECT_EQ(observed(result, "x2/mean"), 6);
    EXPECT_EQ(observed(result, "x3/mean"), 1.5);
    EXPECT_EQ(observed(run_study(result.json()), "x2/mean"), 6);
  }
  EXPECT_TRUE(refuses([&] { run_study(rates, {{"s4", "1"}}); }, {"s4", "not a parameter"}));
  EXPECT_TRUE(refuses([&] { run_study(rates, {{"sweep.s2", "[1]"}}); }, {"s2", "twice"}));
}

TEST(Names, MayBeGreekOrBelongToCOrShadowABuiltIn) {
  const Result result = run_study(R"json({
    "model": {
      "parameters": {"σ": 3, "double": 5, "lambda": "σ + double", "pi": 4, "r": 100},
      "define": {"sin(r)": "10*r", "outer": "r"},
      "equations": ["dθ = lambda*dt", "dint = pi*dt", "dy = (sin(2) + outer)*dt"]
    },
    "time": {"end": 0.5, "steps": 1}
  })json");
  EXPECT_EQ(observed(result, "θ/mean"), 4);
  EXPECT_EQ(observed(result, "int/mean"), 2);
  EXPECT_EQ(observed(result, "y/mean"), 60);
}

}  // namespace
}  // namespace stiction::test
