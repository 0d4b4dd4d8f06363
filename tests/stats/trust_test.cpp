#include "host/stats/trust.hpp"

#include <gtest/gtest.h>

namespace stiction::stats {
namespace {

TEST(Halvings, SumAGeometricSeriesAtAnyScale) {
  for (const double scale : {3.0, -2e-30}) {
    for (const double ratio : {0.0625, 0.25, 0.5, 0.7}) {
      const Halvings halvings{{scale, 0}, {scale * ratio, 0}};
      EXPECT_NEAR(halvings.bias().value / scale, 1 / (1 - ratio), 1e-14);
      EXPECT_FALSE(halvings.fails_to_shrink());
    }
  }
}

TEST(Halvings, FallBackOnTheUsualRatioWhereNoiseHidesTheirOwn) {
  const Halvings noisy{{0.001, 1}, {0.002, 1}};
  EXPECT_NEAR(noisy.ratio(), 0.55, 1e-6);
  EXPECT_FALSE(noisy.fails_to_shrink());
  EXPECT_TRUE((Halvings{{1, 0.01}, {-1.1, 0.01}}.fails_to_shrink()));
}

}  // namespace
}  // namespace stiction::stats
