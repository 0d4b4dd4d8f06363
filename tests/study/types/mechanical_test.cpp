// Mechanical models that make no sense, or that a scheme cannot handle.
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr const char* two_masses = R"({
  "model": {"type": "mechanical", "parameters": {"m": 2, "T": 1}, "coordinates": ["a", "b"], "mass": "m",
            "potential": "a^2 + b^2", "damping": 1, "temperature": "T"},
  "time": {"end": 1, "steps": 10}})";

Verdict is_refused(const Settings& settings, const Words& words) {
  return refuses([&] { check(make_study(two_masses, settings)); }, words);
}

TEST(MechanicalInput, TheMassMustBePositiveDefinite) {
  for (const char* mass : {"0", "[1, -1]", "[[1, 2], [2, 1]]", "[[1, 1], [1, 1]]",
                           "[[1, 0.5], [0.2, 1]]", R"({"a": 1})"}) {
    EXPECT_TRUE(is_refused({{"model.mass", mass}}, {"model.mass", "positive definite"})) << mass;
  }
  EXPECT_TRUE(is_refused({{"sweep.m", "[1, 0.5, -3]"}}, {"model.mass", "m = -3"}));
  EXPECT_TRUE(is_refused({{"model.mass", "[1, 2, 3]"}}, {"model.mass", "3 values", "2"}));
  EXPECT_TRUE(is_refused({{"model.mass", "1 + a^2"}}, {"model.mass", "column 5"}));
}

TEST(MechanicalInput, BathsMustBePossible) {
  EXPECT_TRUE(is_refused({{"T", "-0.1"}}, {"model.temperature", "negative"}));
  EXPECT_TRUE(is_refused({{"model.temperature", "[1, -2]"}}, {"model.temperature", "-2"}));
  EXPECT_TRUE(is_refused({{"model.damping", "[1, -1]"}}, {"temperature", "damping", "balance"}));
  EXPECT_TRUE(is_refused({{"model.damping", "[[0, 1], [1, 1]]"}}, {"balance"}));
  EXPECT_TRUE(is_refused({{"model.damping", "[[1, 1], [1, 1]]"}, {"model.temperature", "[1, 2]"}},
                         {"temperature", "damping", "balance"}));
  EXPECT_TRUE(is_refused({{"model.damping", "1 + a_dot^2"}}, {"velocity", "balance"}));
}

TEST(MechanicalInput, PotentialsAndLawsMustFitTheirPlace) {
  EXPECT_TRUE(is_refused({{"model.potential", "a*b_dot"}}, {"model.potential", "\"b\"", "forces"}));
  EXPECT_TRUE(is_refused({{"model.stochastic_potentials", R"(["a_dot"])"}},
                         {"stochastic_potentials", "velocity"}));
  EXPECT_TRUE(
      is_refused({{"model.forces", R"({"c": 1})"}}, {"model.forces.c", "not a coordinate"}));
  EXPECT_TRUE(is_refused({{"model.laws", R"([{"law": "box", "on": "a", "lower": 0}])"}},
                         {"laws[0]", "coordinate", "contacts"}));
  const char* disc = R"([{"law": "ball", "on": ["a_dot", "b_dot"], "radius": 1}])";
  EXPECT_TRUE(
      is_refused({{"model.laws", disc}, {"model.mass", "[1, 2]"}}, {"laws[0]", "same mass"}));
  EXPECT_TRUE(is_refused({{"model.laws", disc}, {"model.mass", "[[2, 1], [1, 2]]"}},
                         {"laws[0]", "mass matrix"}));
}

TEST(MechanicalInput, ASchemeRefusesWhatItCannotHandle) {
  EXPECT_TRUE(is_refused({{"scheme", "baoab"}, {"model.damping", "[[1, 1], [-1, 1]]"}},
                         {"scheme", "symmetric"}));
  EXPECT_TRUE(
      is_refused({{"scheme", "baoab"}, {"model.damping", R"([["1 + a^2", 0.5], [0.5, 1]])"}},
                 {"scheme", "constant"}));
  EXPECT_TRUE(is_refused({{"scheme", "splitting"}}, {"splitting", "baoab"}));
  EXPECT_TRUE(is_refused({{"scheme", "implicit-euler"},
                          {"model.coordinates", "q[1..70]"},
                          {"model.potential", "q1*q70"}},
                         {"band", "limit"}));
}

}  // namespace
}  // namespace stiction::test
