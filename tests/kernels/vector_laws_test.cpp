// Properties of the resolvents on several variables, over seeded random cases.
#include <algorithm>
#include <bit>

#include "kernels/laws/ball.hpp"
#include "kernels/laws/friction.hpp"
#include "kernels/laws/polyhedron.hpp"
#include "support/law_site.hpp"

namespace stiction::test {
namespace {

template <class Real>
class VectorLaws : public ::testing::Test {};

TYPED_TEST_SUITE(VectorLaws, Precisions);

template <class Law, class Real>
Verdict is_non_expansive(Random& random, double h, const Values& c, const Values& z, double slack) {
  Values other = random_point<Real>(random, z.size(), random.magnitude(-2, 0));
  for (std::size_t i = 0; i < z.size(); ++i) other[i] = rounded<Real>(other[i] + z[i]);
  const double after = distance(resolved<Law, Real>(h, c, z), resolved<Law, Real>(h, c, other));
  if (after <= distance(z, other) + slack) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << distance(z, other) << " grew to " << after;
}

TYPED_TEST(VectorLaws, FrictionSticksInADiscAndOpposesTheVelocityOutsideIt) {
  using Law = kernel::Friction<3>;
  Random random(1);
  int stuck = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const double threshold = rounded<TypeParam>(random.magnitude(-1, 1));
    const Values z = random_point<TypeParam>(random, 3, random.magnitude(-2, 1));
    const Values v = resolved<Law, TypeParam>(0.25, {threshold}, z);
    const double slack = 8 * rounding<TypeParam> * (1 + length(z));
    if (length(v) == 0) {
      ++stuck;
      ASSERT_LE(length(z), 0.25 * threshold + slack);
    } else {
      Values before = v;
      for (double& part : before) part += 0.25 * threshold * part / length(v);
      ASSERT_LE(distance(before, z), slack);
    }
    ASSERT_TRUE((is_non_expansive<Law, TypeParam>(random, 0.25, {threshold}, z, slack)));
  }
  EXPECT_GT(stuck, 500);
  EXPECT_LT(stuck, 1500);
  EXPECT_EQ((resolved<Law, TypeParam>(0.25, {0}, {0, 0, 0})), (Values{0, 0, 0}));
}

TYPED_TEST(VectorLaws, BallGivesItsNearestPoint) {
  using Law = kernel::Ball<3>;
  Random random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    const Values centre = random_point<TypeParam>(random, 3, 2);
    const double radius = trial % 50 == 0 ? 0 : rounded<TypeParam>(random.between(0.1, 6));
    const Values c{radius, centre[0], centre[1], centre[2]};
    const Values z = trial % 25 == 0 ? centre : random_point<TypeParam>(random, 3, 5);
    const Values x = resolved<Law, TypeParam>(0.3, c, z);
    const double slack = 64 * rounding<TypeParam>;
    // Only the nearest point is both in the ball and this close to z.
    ASSERT_LE(distance(x, centre), radius + slack);
    ASSERT_NEAR(distance(x, z), std::max(0.0, distance(z, centre) - radius), slack);
    ASSERT_TRUE(distance(z, centre) > radius - slack || x == z);
    ASSERT_TRUE((is_non_expansive<Law, TypeParam>(random, 0.3, c, z, slack)));
  }
}

using Face = std::vector<long double>;  // the unit normal, then the offset

template <class Real>
void add_face(Values& c, const Values& normal, const Values& through) {
  double offset = 0;
  for (std::size_t i = 0; i < normal.size(); ++i) {
    c.push_back(rounded<Real>(normal[i] / length(normal)));
    offset += c.back() * through[i];
  }
  c.push_back(rounded<Real>(offset));
}

long double product(const Face& a, const Face& b, std::size_t dimension) {
  long double sum = 0;
  for (std::size_t i = 0; i < dimension; ++i) sum += a[i] * b[i];
  return sum;
}

// The point nearest to z on all the chosen faces at once, or an empty one if they are dependent.
Face on_faces(const std::vector<Face>& faces, unsigned chosen, const Values& z) {
  const std::size_t n = z.size();
  Face x(z.begin(), z.end());
  std::vector<Face> earlier;
  for (std::size_t k = 0; k < faces.size(); ++k) {
    if ((chosen >> k & 1U) == 0) continue;
    Face face = faces[k];
    // Twice over, since nearly parallel faces cancel most digits the first time.
    for (std::size_t turn = 0; turn < 2 * earlier.size(); ++turn) {
      const Face& other = earlier[turn % earlier.size()];
      const long double part = product(face, other, n) / product(other, other, n);
      for (std::size_t i = 0; i <= n; ++i) face[i] -= part * other[i];
    }
    if (product(face, face, n) < 1e-24) return {};
    const long double move = (product(face, x, n) - face[n]) / product(face, face, n);
    for (std::size_t i = 0; i < n; ++i) x[i] -= move * face[i];
    earlier.push_back(face);
  }
  return x;
}

// Tries every set of faces that could be active.
Values nearest_by_search(const Values& c, const Values& z, double slack) {
  const std::size_t n = z.size();
  std::vector<Face> faces;
  for (std::size_t at = 0; at < c.size(); at += n + 1) faces.emplace_back(&c[at], &c[at] + n + 1);
  Values best(n, infinity);
  for (unsigned chosen = 0; chosen < 1U << faces.size(); ++chosen) {
    if (static_cast<std::size_t>(std::popcount(chosen)) > n) continue;
    const Face x = on_faces(faces, chosen, z);
    const auto holds = [&](const Face& face) { return product(face, x, n) - face[n] <= slack; };
    if (x.empty() || !std::all_of(faces.begin(), faces.end(), holds)) continue;
    const Values candidate(x.begin(), x.end());
    if (distance(candidate, z) < distance(best, z)) best = candidate;
  }
  return best;
}

// Rounding moves a corner by its own size over the angle there, which `condition` allows for.
template <int Dimension, int Faces, class Real>
Verdict projects(Random& random, const Values& c, double condition) {
  using Law = kernel::Polyhedron<Dimension, Faces>;
  const Values z = random_point<Real>(random, Dimension, random.magnitude(-1, 1));
  const Values x = resolved<Law, Real>(0.3, c, z);
  const double unit = rounding<Real> * (2 + length(z));
  const Values expected = nearest_by_search(c, z, unit);
  if (!(distance(x, expected) <= 64 * condition * unit)) {
    return ::testing::AssertionFailure()
           << ::testing::PrintToString(z) << " gave " << ::testing::PrintToString(x) << ", not "
           << ::testing::PrintToString(expected);
  }
  return is_non_expansive<Law, Real>(random, 0.3, c, z, 128 * condition * unit);
}

TYPED_TEST(VectorLaws, PolyhedronGivesItsNearestPoint) {
  Random random(3);
  for (int trial = 0; trial < 500; ++trial) {
    Values c;
    for (int face = 0; face < 6; ++face) {
      const Values normal = random_point<TypeParam>(random, 3, 1);
      add_face<TypeParam>(c, normal, normal);
    }
    ASSERT_TRUE((projects<3, 6, TypeParam>(random, c, 10))) << trial;
  }
}

TYPED_TEST(VectorLaws, PolyhedronFindsTheTipOfANarrowWedge) {
  Random random(4);
  for (int trial = 0; trial < 1500; ++trial) {
    const double opening = random.magnitude(std::log10(rounding<TypeParam>) / 2, 0);
    const double turn = random.between(0, 7);
    const Values tip = random_point<TypeParam>(random, 2, 1);
    Values c;
    add_face<TypeParam>(c, {std::cos(turn), std::sin(turn)}, tip);
    add_face<TypeParam>(c, {-std::cos(turn + opening), -std::sin(turn + opening)}, tip);
    ASSERT_TRUE((projects<2, 2, TypeParam>(random, c, 1 / opening))) << opening;
  }
}

TYPED_TEST(VectorLaws, PolyhedronAllowsSixFacesThroughOneCorner) {
  Random random(5);
  for (int trial = 0; trial < 500; ++trial) {
    const Values apex = random_point<TypeParam>(random, 3, 1);
    const double steepness = random.between(0.3, 2);
    Values c;
    for (int face = 0; face < 6; ++face) {
      const double turn = trial + face * std::numbers::pi / 3;
      add_face<TypeParam>(c, {std::cos(turn), std::sin(turn), steepness}, apex);
    }
    ASSERT_TRUE((projects<3, 6, TypeParam>(random, c, 10))) << trial;
  }
}

TYPED_TEST(VectorLaws, PolyhedronAllowsRepeatedFacesAndNoThickness) {
  Random random(6);
  for (int trial = 0; trial < 500; ++trial) {
    const Values corner = random_point<TypeParam>(random, 3, 1);
    Values c;
    for (const Values& normal : std::vector<Values>{
             {1, 2, 3}, {-1, -2, -3}, {3, 0, -1}, {3, 0, -1}, {0, 1, 0}, {3, 1, -1}}) {
      add_face<TypeParam>(c, normal, corner);
    }
    ASSERT_TRUE((projects<3, 6, TypeParam>(random, c, 10))) << trial;
  }
}

TYPED_TEST(VectorLaws, AnEmptyPolyhedronFailsThePath) {
  const Values x =
      resolved<kernel::Polyhedron<2, 2>, TypeParam>(0.3, {1, 0, -0.5, -1, 0, -0.5}, {0.2, 3});
  EXPECT_TRUE(std::isnan(length(x))) << x[0];
}

TYPED_TEST(VectorLaws, NoneHidesANaNOrAnInfinity) {
  EXPECT_TRUE((keeps_failures<kernel::Friction<3>, TypeParam>({30}, 3)));
  EXPECT_TRUE((keeps_failures<kernel::Ball<3>, TypeParam>({2, 0.5, 0, -1}, 3)));
  EXPECT_TRUE((keeps_failures<kernel::Polyhedron<2, 2>, TypeParam>({1, 0, -1, 0, -1, -2}, 2)));
}

}  // namespace
}  // namespace stiction::test
